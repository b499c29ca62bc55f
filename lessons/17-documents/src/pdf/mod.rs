//! `read_pdf`. A PDF holds no paragraphs or tables, only commands to draw some letters at a place.
//! The pdfboss crates follow those commands. `phrases`, `columns` and `table` then rebuild the text.

mod columns;
mod letters;
mod page_numbers;
mod pages;
mod phrases;
mod table;

use crate::reader::{Format, Output};
use crate::{Document, Place, document::left_out_note};
use lesson_common::args::optional_text;
use miniagent::{Result, Value, json};
use pages::Pdf;
use std::path::Path;

pub const FORMAT: Format = Format { spec, read };

fn spec() -> Value {
    json!({"name": "read_pdf", "description": "Read a PDF file.",
        "parameters": {"type": "object", "required": ["path"], "properties": {
            "path": {"type": "string"},
            "pages": {"type": "string", "description": "Page numbers. Leave out for all pages"},
            "skip": {"type": "integer", "description": "Only when a result says so"}}}})
}

fn read(path: &Path, args: &Value, mut output: Output) -> Result<String> {
    let pdf = Pdf::open(path)?;
    let count = pdf.page_count();
    // Models also send a list, such as [1, 3].
    let asked = match &args["pages"] {
        Value::Array(_) => args["pages"].to_string(),
        _ => optional_text(args, "pages")?.unwrap_or_default(),
    };
    let wanted = page_numbers::parse(&asked, count)?;

    // A long scan should give one error, and not a result full of notes.
    if let Err(problem) = pdf.page(wanted[0])
        && wanted[1..].iter().all(|number| pdf.page(*number).is_err())
    {
        if wanted.len() == count {
            return Err(problem);
        }
        return Err(format!("page {} of {count}: {problem}", wanted[0]).into());
    }

    for gap in &pdf.gaps {
        output.note(gap);
    }
    for (done, &number) in wanted.iter().enumerate() {
        let mut text = String::new();
        match pdf.page(number) {
            Ok(page) => {
                for note in page.gaps.into_iter().chain(left_out_note(&page.left_out)) {
                    text += &format!("[{note}]\n");
                }
                text += &page.text;
            }
            Err(problem) => text = format!("[not read: {problem}]"),
        }
        if !output.add(&format!("[page {number} of {count}]\n"), &text) {
            let rest = page_numbers::write(&wanted[done..]);
            return Ok(output.continue_with(&format!("pages=\"{rest}\"")));
        }
    }
    Ok(output.finish())
}

pub fn whole(path: &Path) -> Result<Document> {
    let pdf = Pdf::open(path)?;
    let mut document = Document::default();
    document.gaps = pdf.gaps.clone();

    let mut first_problem = None;
    for number in 1..=pdf.page_count() {
        match pdf.page(number) {
            Ok(page) => {
                document.add(Place::Page(number), page.text)?;
                for gap in page.gaps {
                    document.gaps.push(format!("page {number}: {gap}"));
                }
                document.left_out.extend(page.left_out);
            }
            Err(problem) => {
                document.gaps.push(format!("page {number}: {problem}"));
                first_problem.get_or_insert(problem);
            }
        }
    }
    document.left_out.sort();
    document.left_out.dedup();

    match first_problem {
        Some(problem) if document.pieces.is_empty() => Err(problem),
        _ => Ok(document),
    }
}
