//! The model: a request goes in, and one message comes out. A model remembers
//! nothing, so every request carries the conversation so far.

pub mod client;
pub mod decode;
pub mod demo;
pub mod http;
pub mod ollama;

use crate::{Message, Result, Value};

/// A function that a streaming model calls with each new piece of text.
/// If it returns an `Err`, the model must stop. An empty piece only asks about that.
pub type OnText<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// `Send + Sync` lets several threads share one model.
pub trait Model: Send + Sync {
    /// Asks once. The reply holds an answer, or tool calls for us to run.
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply>;

    /// A short way to call `chat` with no tools, and get just the text back.
    fn ask(&self, messages: Vec<Message>) -> Result<String> {
        let request = Request { messages, tools: Vec::new() };

        // A function that takes a piece of text, and does nothing with it.
        let mut ignore_text = |_text: &str| Ok(());

        // The caller gets only text, and could not tell half a plan from a whole one.
        match self.chat(&request, &mut ignore_text)? {
            reply if reply.cut_short => Err("the reply was cut short by the server".into()),
            reply => Ok(reply.message.content),
        }
    }
}

/// All that the model gets to know.
#[derive(Clone, Debug)]
pub struct Request {
    pub messages: Vec<Message>,
    /// One spec for each tool that the model may call. Lesson 2 explains them.
    pub tools: Vec<Value>,
}

/// The model's message, and what the server says about it.
/// `non_exhaustive` lets us add a field later, so build one with [`Reply::new`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reply {
    pub message: Message,
    /// Not every server reports this.
    pub usage: Option<Usage>,
    /// A length limit or a content filter stopped the model before its end.
    pub cut_short: bool,
    /// Something that the user should be told. The loop passes it to the hooks.
    pub warning: Option<String>,
}

impl Reply {
    pub fn new(message: Message) -> Reply {
        Reply { message, usage: None, cut_short: false, warning: None }
    }
}

/// What a call cost, in *tokens*. A token is a short word, or a part of a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Usage {
    /// The tokens that the model read.
    pub prompt_tokens: u64,
    /// The tokens that the model wrote.
    pub completion_tokens: u64,
}

/// This makes `total += usage` work. `saturating_add` adds, and cannot overflow.
impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Usage) {
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(more.completion_tokens);
    }
}
