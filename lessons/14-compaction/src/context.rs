//! How much fits in the model's context.
//!
//! We can only estimate a request's tokens, but each reply says how many there really were. If the
//! server counted twice our estimate, we act as if the context were half its size.

use lesson_common::tokens::{estimate_messages, estimate_request, estimate_tools};
use miniagent::{Message, Reply, Request, Value};

/// We guess four bytes to a token, and no real token is less than one byte.
const LARGEST_ERROR: f64 = 4.0;

/// Every size that goes in or comes out is in estimated tokens.
pub(crate) struct Context {
    limit: u64,
    tool_tokens: u64,
    /// Real tokens for each estimated one.
    scale: f64,
    /// The estimate for the agent's latest request.
    last_estimate: u64,
}

impl Context {
    pub fn new(limit: u64, tools: &[Value]) -> Context {
        Context { limit, tool_tokens: estimate_tools(tools), scale: 1.0, last_estimate: 0 }
    }

    pub fn quarter(&self) -> u64 {
        (self.limit as f64 / self.scale) as u64 / 4
    }

    /// The most that a request may hold. The last quarter is left for the reply.
    pub fn room(&self) -> u64 {
        self.quarter() * 3
    }

    /// How much recent history to keep after a summary. That is a quarter of the context, or less
    /// if the tools and the `system` message leave little room.
    pub fn to_keep(&self, system: &Message) -> u64 {
        let fixed = self.size_of(std::slice::from_ref(system));
        let for_history = self.room().saturating_sub(fixed);
        (for_history / 2).clamp(self.quarter() / 4, self.quarter())
    }

    /// The size of a request that has these messages and the agent's tools.
    pub fn size_of(&self, messages: &[Message]) -> u64 {
        estimate_messages(messages) + self.tool_tokens
    }

    pub fn is_crowded(&self, messages: &[Message]) -> bool {
        self.size_of(messages) > self.room()
    }

    /// The agent is about to send these messages.
    pub fn note_request(&mut self, messages: &[Message]) {
        self.last_estimate = self.size_of(messages);
    }

    /// The reply to them has come.
    pub fn note_reply(&mut self, reply: &Reply) {
        self.scale = self.measured_scale(self.last_estimate, reply);
    }

    /// Learns from a request of the summariser's. That request has no tools, and may go to another
    /// model, so it can only make us more careful.
    pub fn correct(&mut self, request: &Request, reply: &Reply) {
        let measured = self.measured_scale(estimate_request(request), reply);
        self.scale = self.scale.max(measured);
    }

    fn measured_scale(&self, estimate: u64, reply: &Reply) -> f64 {
        let counted = reply.usage.unwrap_or_default().prompt_tokens;
        if counted == 0 || estimate == 0 {
            return self.scale;
        }

        // A low count is not trusted: the server may have dropped messages before it counted.
        let scale = counted as f64 / estimate as f64;
        scale.clamp(1.0, LARGEST_ERROR)
    }
}
