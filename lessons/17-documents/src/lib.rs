//! A model reads text, and a shop's documents are in PDF, Word and Excel. This crate turns those
//! files into text, and says what it could not read. The idea is in `reader.rs`.

mod document;
mod docx;
mod file;
mod pdf;
mod reader;
mod xlsx;
pub mod xml;

pub use document::{Document, Piece, Place};
pub use reader::{guarded, read};

use miniagent::{Jail, Registry, executor::OUTPUT_CAP};

/// Adds `read_document`, and the same tool as `read_pdf`, `read_docx` and `read_xlsx`. The results
/// fit the registry's `output_cap`, so set that first.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    for (name, description) in [
        ("read_document", "Read a PDF, Word or Excel file."),
        ("read_pdf", "Read a PDF file."),
        ("read_docx", "Read a Word (.docx) file."),
        ("read_xlsx", "Read an Excel (.xlsx) file."),
    ] {
        tools.add(reader::Reader { name, description, jail: jail.clone(), cap });
    }
}
