//! A model reads text, and a shop's documents are in PDF, Word and Excel. This crate turns those
//! files into text, and says what it could not read. The idea is in `reader.rs`.
//!
//! [`add_tools`] gives an agent `read_pdf`, `read_docx` and `read_xlsx`. For a program that wants a
//! whole file there is [`text_of`], and [`read`] if it must know where each piece came from.

mod document;
mod docx;
mod file;
mod marks;
mod pdf;
mod reader;
mod xlsx;
pub mod xml;

pub use document::{Document, Piece, Place, read, text_of};

use miniagent::{Jail, Registry, executor::OUTPUT_CAP};
use reader::Reader;

/// Adds `read_pdf`, `read_docx` and `read_xlsx`. Their results fit the registry's `output_cap`, so
/// set that first.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    for format in [pdf::FORMAT, docx::FORMAT, xlsx::FORMAT] {
        tools.add(Reader { format, jail: jail.clone(), cap });
    }
}
