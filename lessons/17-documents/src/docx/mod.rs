//! `read_docx`. A Word file has no pages until a program lays it out, so we count paragraphs.

mod body;
mod signs;
mod styles;

use crate::file::{NO_TEXT, damaged, names_starting, open_archive, xml_part};
use crate::reader::{Format, Output};
use crate::{Document, Place, document::left_out_note};
use body::Body;
use lesson_common::args::optional_number;
use miniagent::{Result, Value, json};
use std::path::Path;
use styles::Styles;

pub const FORMAT: Format = Format { spec, read };

fn spec() -> Value {
    json!({"name": "read_docx", "description": "Read a Word (.docx) file.",
        "parameters": {"type": "object", "required": ["path"], "properties": {
            "path": {"type": "string"},
            "offset": {"type": "integer", "description": "Only when a result says so"},
            "skip": {"type": "integer", "description": "Only when a result says so"}}}})
}

fn read(path: &Path, args: &Value, mut output: Output) -> Result<String> {
    let document = whole(path)?;
    let count = document.pieces.len();
    let first = optional_number(args, "offset")?.unwrap_or(1).max(1);
    if first > count {
        let advice = "Leave out `offset` to read from the start";
        return Err(format!("there is no paragraph {first}. The last is {count}. {advice}").into());
    }

    if let Some(note) = left_out_note(&document.left_out) {
        output.note(&note);
    }
    for number in first..=count {
        if !output.add("", &document.pieces[number - 1].text) {
            return Ok(output.continue_with(&format!("offset={number}")));
        }
    }
    Ok(output.finish())
}

pub fn whole(path: &Path) -> Result<Document> {
    let mut archive = open_archive(path, ".docx", "word/")?;
    let styles = xml_part(&mut archive, "word/styles.xml")?;
    let numbering = xml_part(&mut archive, "word/numbering.xml")?;
    let mut body = Body::new(Styles::new(&styles, &numbering));

    // Word for the web sometimes names the main part document2.xml.
    let main = names_starting(&archive, "word/document");
    let main = main.first().ok_or(damaged("its main part is missing"))?;
    let mut lines = body.lines(&xml_part(&mut archive, main)?);

    for kind in ["footnote", "endnote", "comment"] {
        for note in xml_part(&mut archive, &format!("word/{kind}s.xml"))?.find_all(kind) {
            let text = body.lines(note).join("\n");
            if !text.is_empty() {
                lines.push(format!("[{kind} {}] {text}", note.attribute("id")));
            }
        }
    }
    if lines.is_empty() {
        return Err(NO_TEXT.into());
    }

    for kind in ["header", "footer"] {
        for name in names_starting(&archive, &format!("word/{kind}")) {
            let text = body.lines(&xml_part(&mut archive, &name)?).join("\n");
            let line = format!("[page {kind}] {text}");
            if !text.is_empty() && !lines.contains(&line) {
                lines.push(line);
            }
        }
    }

    let mut document = Document::default();
    for (index, text) in lines.into_iter().enumerate() {
        document.add(Place::Paragraph(index + 1), text)?;
    }
    document.left_out = body.left_out.into_iter().map(String::from).collect();
    Ok(document)
}
