//! Seam 1, the model: a request goes in and one message comes out. A model remembers nothing,
//! so every request carries the conversation so far.

pub mod client;
pub mod decode;
pub mod demo;

use crate::{Message, Result, Value};

/// Takes text as it arrives, from a model that streams. Its `Err` must end the call.
pub type OnText<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// `Send + Sync` lets threads share one model, as an `Arc<dyn Model>`.
pub trait Model: Send + Sync {
    /// Asks once. The reply holds an answer, or tool calls for us to run.
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply>;

    /// One question with no tools, for the callers that only want text.
    fn ask(&self, messages: Vec<Message>) -> Result<String> {
        Ok(self.chat(&Request { messages, tools: Vec::new() }, &mut |_| Ok(()))?.message.content)
    }
}

/// All that the model gets to know. Options for one server belong to its client, not here.
#[derive(Clone, Debug)]
pub struct Request {
    pub messages: Vec<Message>,
    pub tools: Vec<Value>,
}

/// `non_exhaustive` lets a later release add a field. Outside this crate, use [`Reply::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    pub message: Message,
    /// Not every server reports it.
    pub usage: Option<Usage>,
    /// The model ran out of room before it had finished.
    pub cut_short: bool,
}

impl Reply {
    pub fn new(message: Message) -> Reply {
        Reply { message, usage: None, cut_short: false }
    }
}

/// What a call cost, in tokens: pieces of text about three quarters of an English word long.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Usage) {
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(more.completion_tokens);
    }
}
