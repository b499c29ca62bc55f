//! A model that follows a script, so that demos and checks need no server and never vary.

use crate::check_request;
use miniagent::{Message, Model, OnText, Reply, Request, Result, Role, ToolCall, Usage};
use miniagent::{Value, json};
use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

type Script = dyn Fn(&Request) -> Result<Reply> + Send + Sync;

/// It records what it is sent and, like a strict provider, refuses an invalid history.
pub struct Scripted {
    script: Box<Script>,
    requests: Mutex<Vec<Request>>,
}

impl Scripted {
    /// Gives these replies in order, and then fails.
    pub fn new(replies: impl IntoIterator<Item = Reply>) -> Arc<Scripted> {
        let replies = Mutex::new(VecDeque::from_iter(replies));
        Scripted::from_fn(move |_| {
            let next = replies.lock().unwrap().pop_front();
            Ok(next.ok_or("the scripted model was asked again after its last reply")?)
        })
    }

    /// Works each reply out from the request, for a script that must react to what it is sent.
    pub fn from_fn(
        script: impl Fn(&Request) -> Result<Reply> + Send + Sync + 'static,
    ) -> Arc<Scripted> {
        Arc::new(Scripted { script: Box::new(script), requests: Mutex::default() })
    }

    /// Everything that it has been sent, oldest first.
    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Model for Scripted {
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        self.requests.lock().unwrap().push(request.clone());
        check_request(&json!(request.messages), &request.tools)?;
        (self.script)(request)
    }
}

/// A reply in plain words.
pub fn say(text: &str) -> Reply {
    Reply::new(Message::new(Role::Assistant, text))
}

/// A reply that calls one tool.
pub fn call(name: &str, arguments: Value) -> Reply {
    calls([(name, arguments)])
}

/// A reply that calls several tools at once.
pub fn calls<'a>(list: impl IntoIterator<Item = (&'a str, Value)>) -> Reply {
    let mut reply = say("");
    for (name, arguments) in list {
        reply.message.tool_calls.push(ToolCall::new(name, arguments));
    }
    reply
}

/// The same reply, from a server that reports these token counts.
pub fn with_usage(mut reply: Reply, prompt_tokens: u64, completion_tokens: u64) -> Reply {
    reply.usage = Some(Usage { prompt_tokens, completion_tokens });
    reply
}
