//! Lesson 27: a model, one token at a time. The idea is in `tokens.rs`.

mod recording;
mod server;
pub mod shop;
mod tokens;

pub use recording::{Recorder, Recording};
pub use server::LocalServer;
pub use tokens::{Candidate, END_OF_TURN, Source, Token, TokenModel, text_of};
