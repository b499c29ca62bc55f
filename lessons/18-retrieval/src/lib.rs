//! When the documents will not fit in a request, search them, and send only what was found.
//!
//! [`add_tools`] gives an agent `search_documents`. Beneath it, a [`Library`] cuts a folder's files
//! into [`Passage`]s, [`terms()`] cuts text into what can be matched, and an [`Index`] ranks any
//! texts at all with BM25. With an [`Embedder`], the search goes by meaning as well. The idea
//! is in `index.rs`.

mod embedder;
mod index;
mod library;
mod passage;
mod terms;
mod tool;

pub use embedder::Embedder;
pub use index::Index;
pub use library::Library;
pub use passage::Passage;
pub use terms::terms;

use miniagent::{Jail, Registry, executor::OUTPUT_CAP};
use std::sync::Mutex;

/// Adds `search_documents`, which with an embedder also searches by meaning. No file is read until
/// its first call. Its results fit the registry's `output_cap`, so set that first.
pub fn add_tools(tools: &mut Registry, jail: &Jail, embedder: Option<Embedder>) {
    let library = Mutex::new(Library::new(jail));
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    tools.add(tool::SearchDocuments { library, embedder, cap });
}
