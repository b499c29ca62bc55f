//! Tool calls in plain text, for models without function calling. [`TextReact`] wraps a model,
//! rewrites each request as text ([`as_text`]), and turns the text that comes back into an
//! ordinary reply ([`parse`]). The loop cannot tell the difference. The idea is in `translate.rs`.

mod label;
mod lines;
mod parse;
mod prompt;
mod translate;

pub use parse::parse;
pub use prompt::add_example;
pub use translate::{TextReact, as_text};
