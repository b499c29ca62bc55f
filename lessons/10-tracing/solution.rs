//! Lesson 10's solution.

use lesson_tracing::{Entry, Trace};
use miniagent::{Model, OnText, Reply, Request, Result};
use std::{sync::Arc, time::Instant};

pub struct Recorded {
    pub inner: Arc<dyn Model>,
    pub trace: Trace,
}

impl Model for Recorded {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let number = self.trace.next_number();
        self.trace.write(Entry::Request {
            number,
            strategy: "mine".to_string(),
            messages: request.messages.clone(),
            tools: request.tools.clone(),
        });

        // No `?` here: a failure must be recorded too.
        let started = Instant::now();
        let result = self.inner.chat(request, on_text);
        let ms = started.elapsed().as_millis() as u64;

        match &result {
            Ok(reply) => self.trace.write(Entry::Reply {
                number,
                ms,
                message: reply.message.clone(),
                usage: reply.usage,
                cut_short: reply.cut_short,
            }),
            Err(error) => self.trace.write(Entry::NoReply { number, ms, error: error.to_string() }),
        }
        result
    }
}

#[cfg(test)]
mod checks;
