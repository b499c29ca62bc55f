//! A web page for lesson 24's agent. The browser's half is in `page/`; this is the server's.
//!
//! - `markdown.rs` turns a model's words into HTML that is safe to show. Read it first.
//! - `exact.rs` finds the characters that Markdown would lose.
//! - `html.rs` writes links and images, and `code.rs` highlights code.
//! - `diagram.rs` draws Mermaid, with `flowchart.rs`.
//! - `routes.rs` serves the page under a content security policy.
//! - `practice.rs` renders through the filter that you write in the exercise.

mod code;
mod diagram;
mod exact;
mod flowchart;
mod html;
mod markdown;
mod practice;
mod routes;

pub use code::render_code;
pub use diagram::render_diagram;
pub use html::{is_file_name, is_web_address};
pub use markdown::{render_document, render_markdown};
pub use practice::render_through;
pub use routes::routes;
