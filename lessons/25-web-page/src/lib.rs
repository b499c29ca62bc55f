//! A web page for lesson 24's agent. The browser's half is in `page/`; this is the server's.
//!
//! - `markdown.rs` turns a model's words into HTML that is safe to show. Read it first.
//! - `code.rs` highlights code, and `diagram.rs` draws Mermaid.
//! - `routes.rs` serves the page under a content security policy, from the files in `assets.rs`.

mod assets;
mod code;
mod diagram;
mod markdown;
mod routes;

pub use code::render_code;
pub use diagram::render_diagram;
pub use markdown::render_markdown;
pub use routes::routes;
