//! A model reads text, and a shop's papers are PDF, Word and Excel files. This crate turns one into
//! the other, and says so whenever it cannot.
//!
//! [`add_tools`] gives an agent `read_pdf`, `read_docx` and `read_xlsx`. For a program that wants a
//! whole file there is [`text_of`], and [`read`] if it must know where each piece came from.

mod cells;
mod document;
mod docx;
mod docx_xml;
mod guard;
mod office;
mod output;
mod pdf;
mod pdf_checks;
mod pdf_text;
mod ranges;
mod xlsx;

pub use document::{Document, Piece, Place, read, text_of};

use miniagent::{Jail, Registry, Result, Value, executor::OUTPUT_CAP, tool::text_arg};
use output::Output;
use std::{path::Path, time::Duration};

/// For one call, which reads a few pages.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Adds `read_pdf`, `read_docx` and `read_xlsx`. Their results fit the registry's `output_cap`, so
/// set that first.
pub fn add_tools(tools: &mut Registry, jail: &Jail) {
    let files = Files { jail: jail.clone(), cap: tools.output_cap.unwrap_or(OUTPUT_CAP) };
    tools.add(pdf::ReadPdf(files.clone()));
    tools.add(docx::ReadDocx(files.clone()));
    tools.add(xlsx::ReadXlsx(files));
}

/// What every tool here holds.
#[derive(Clone)]
struct Files {
    jail: Jail,
    /// The most bytes of one result that the model sees.
    cap: usize,
}

/// The part of a tool that knows one format.
type Reader = fn(&Path, &Value, Output) -> Result<String>;

impl Files {
    /// What the three tools share: the jail, the guard, and the file's name in each error.
    fn read(&self, args: &Value, reader: Reader) -> Result<String> {
        let name = text_arg(args, "path")?;
        let path = self.jail.resolve(&name)?;
        let output = Output::new(args, self.cap)?;
        let args = args.clone(); // the reader's thread may outlast this call
        let result = guard::within(TIME_LIMIT, move || reader(&path, &args, output));
        Ok(result.map_err(|error| format!("{name}: {error}"))?)
    }
}
