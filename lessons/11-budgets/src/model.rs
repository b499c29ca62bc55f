//! The wrapper. Hooks see only the loop's calls, but a planner, a summariser and a subagent all
//! go through the model, so this is where to count.

use crate::estimate::{estimate_request, estimate_text, reported_usage, usage_of};
use crate::{Budget, progress::done_so_far};
use lesson_streaming::interruptible;
use miniagent::{Model, OnText, Reply, Request, Result, Role, Usage};
use std::{cell::Cell, sync::Arc};

pub struct Budgeted {
    inner: Arc<dyn Model>,
    budget: Budget,
}

impl Model for Budgeted {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // We look before a call and not after it: a reply that is paid for should be used.
        if let Some(limit) = self.budget.reached() {
            return Err(self.budget.stop(&limit, progress(request)));
        }
        let _working = self.budget.clock.start();
        let mut streamed = String::new();
        let result = self.in_time(request, &mut |text| {
            streamed += text;
            on_text(text)
        });
        match result {
            Ended::InTime(Ok(reply)) => {
                self.charge_for(request, &reply);
                Ok(reply)
            }
            // A refused call is free, but one that broke off part-way is not.
            Ended::InTime(Err(error)) => {
                if !streamed.is_empty() {
                    self.charge_a_guess(request, estimate_text(&streamed));
                }
                Err(error)
            }
            Ended::OutOfTime(limit) => {
                self.charge_a_guess(request, estimate_text(&streamed));
                Err(self.budget.stop(&limit, progress(request)))
            }
        }
    }
}

enum Ended {
    InTime(Result<Reply>),
    OutOfTime(String),
}

impl Budgeted {
    pub fn new(inner: Arc<dyn Model>, budget: Budget) -> Budgeted {
        Budgeted { inner, budget }
    }

    /// One call can take minutes, so a limit on time must be able to walk away from it.
    fn in_time(&self, request: &Request, on_text: OnText) -> Ended {
        if self.budget.limits.time.is_none() {
            return Ended::InTime(self.inner.chat(request, on_text));
        }
        let reached = Cell::new(None);
        let check = || {
            let Some(limit) = self.budget.out_of_time() else { return Ok(()) };
            reached.set(Some(limit));
            Err("out of time".into())
        };
        let (inner, request) = (self.inner.clone(), request.clone());
        let result = interruptible(check, on_text, move |on_text| inner.chat(&request, on_text));
        reached.take().map_or(Ended::InTime(result), Ended::OutOfTime)
    }

    fn charge_for(&self, request: &Request, reply: &Reply) {
        let estimated = reported_usage(reply).is_none();
        self.budget.charge(usage_of(request, reply), estimated);
    }

    fn charge_a_guess(&self, request: &Request, completion_tokens: u64) {
        let prompt_tokens = estimate_request(request);
        self.budget.charge(Usage { prompt_tokens, completion_tokens }, true);
    }
}

/// A request with no sign of tools is someone's aside, such as a plan. It can't tell what was done.
fn progress(request: &Request) -> Option<String> {
    let has_results = request.messages.iter().any(|message| message.role == Role::Tool);
    (has_results || !request.tools.is_empty()).then(|| done_so_far(&request.messages))
}
