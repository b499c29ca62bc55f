//! `read_pdf`. A PDF holds no paragraphs, only orders to draw a letter here and a picture there.
//! pdf-extract follows them and guesses the words from the gaps.

use crate::guard::{damaged, read_bytes, without_panic};
use crate::{Document, Files, Place, output::Output, pdf_checks, pdf_text, ranges};
use lesson_workspace::args::optional_text;
use miniagent::{Result, Tool, Value, json};
use pdf_extract::{LoadOptions, ObjectId, PlainTextOutput, output_doc_page};
use std::path::Path;

const ENCRYPTED: &str = "it is encrypted. Ask for a copy with no password";
const NO_TEXT: &str = "it has no text, so it is blank or scanned. A scan needs OCR first";
const PARTLY_DAMAGED: &str = "part of this file is damaged, so text may be missing or wrong";

pub struct ReadPdf(pub Files);

impl Tool for ReadPdf {
    fn spec(&self) -> Value {
        json!({"name": "read_pdf", "description": "Read the text of a PDF.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string"},
                "pages": {"type": "string", "description": "Such as 2 or 1,4-6. Default: all"},
                "skip": {"type": "integer", "description": "Only when a result says so"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        self.0.read(args, read_pages)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn read_pages(path: &Path, args: &Value, mut output: Output) -> Result<String> {
    let pdf = Pdf::open(path)?;
    let count = pdf.pages.len();
    // Models also send a list, such as [1, 3].
    let asked = match &args["pages"] {
        Value::Array(_) => args["pages"].to_string(),
        _ => optional_text(args, "pages")?.unwrap_or_default(),
    };
    let wanted = ranges::pages(&asked, count)?;
    let (mut problems, mut any_text) = (Vec::new(), false);
    if pdf.damaged {
        output.head = format!("[{PARTLY_DAMAGED}]\n");
    }
    for (done, &number) in wanted.iter().enumerate() {
        let page = pdf.page(number);
        any_text |= page.is_ok();
        let text = page.unwrap_or_else(|problem| {
            problems.push(problem.to_string());
            format!("[not read: {problem}]")
        });
        // A long scan should give one error, not a result full of notes.
        let added = output.add(&format!("[page {number} of {count}]\n"), &text);
        if !added && (any_text || pdf.any_text(&wanted[done..])) {
            let rest = ranges::write_pages(&wanted[done..]);
            return Ok(output.continue_with(&format!("pages=\"{rest}\"")));
        } else if !added {
            break;
        }
    }
    match problems.first() {
        Some(problem) if !any_text && wanted.len() == count => Err(problem.as_str().into()),
        Some(problem) if !any_text => {
            Err(format!("page {} of {count}: {problem}", wanted[0]).into())
        }
        _ => Ok(output.finish()),
    }
}

pub fn whole(path: &Path) -> Result<Document> {
    let pdf = Pdf::open(path)?;
    let mut document = Document::default();
    let mut first_problem = None;
    for number in 1..=pdf.pages.len() {
        match pdf.page(number) {
            Ok(text) => document.add(Place::Page(number), text)?,
            Err(problem) => {
                document.gaps.push(format!("page {number}: {problem}"));
                first_problem.get_or_insert(problem);
            }
        }
    }
    if pdf.damaged {
        document.gaps.push(PARTLY_DAMAGED.to_string());
    }
    match first_problem {
        Some(problem) if document.pieces.is_empty() => Err(problem),
        _ => Ok(document),
    }
}

struct Pdf {
    file: pdf_extract::Document,
    pages: Vec<ObjectId>,
    /// Some part is lost, or would not unpack. The other pages may still be good.
    damaged: bool,
}

impl Pdf {
    fn open(path: &Path) -> Result<Pdf> {
        let bytes = read_bytes(path)?;
        if !bytes.windows(5).take(1024).any(|window| window == b"%PDF-") {
            return Err("it is not a PDF. Use the tool for its kind, if there is one".into());
        }
        pdf_checks::check_lengths(&bytes)?;
        let options = LoadOptions::with_filter(pdf_checks::leave_huge_bundles_packed);
        let mut file = match pdf_extract::Document::load_mem_with_options(&bytes, options) {
            Err(pdf_extract::Error::Decryption(_)) => return Err(ENCRYPTED.into()),
            file => file.map_err(damaged)?,
        };
        // A file that is locked only against printing or editing has opened by itself.
        if file.trailer.has(b"Encrypt") {
            return Err(ENCRYPTED.into());
        }
        pdf_checks::drop_pictures(&mut file);
        pdf_text::spell_out_widths(&mut file);
        let all_unpacks = pdf_checks::check_streams(&file)?;
        for object in file.objects.values() {
            pdf_checks::check_fonts(&file, object)?;
        }
        let pages: Vec<ObjectId> = file.page_iter().collect();
        if pages.is_empty() {
            return Err(damaged("no page was found"));
        }
        let damaged = !all_unpacks || !pdf_checks::all_pages_are_there(&file, &pages);
        Ok(Pdf { file, pages, damaged })
    }

    /// Each page has a net of its own, so that one bad page does not cost the others.
    fn page(&self, number: usize) -> Result<String> {
        let mut text = String::new();
        without_panic(|| {
            pdf_checks::check_page(&self.file, self.pages[number - 1])?;
            let mut output = PlainTextOutput::new(&mut text);
            output_doc_page(&self.file, &mut output, number as u32).map_err(damaged)
        })?;
        match pdf_text::tidy(&text) {
            text if !text.is_empty() => Ok(text),
            _ if self.damaged => Err(damaged("a part is lost, or does not unpack")),
            _ => Err(NO_TEXT.into()),
        }
    }

    fn any_text(&self, numbers: &[usize]) -> bool {
        numbers.iter().any(|number| self.page(*number).is_ok())
    }
}
