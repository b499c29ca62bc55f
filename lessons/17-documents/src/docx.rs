//! `read_docx`. A Word file has no pages until a program lays it out, so we count paragraphs.

use crate::guard::damaged;
use crate::office::{self, Archive};
use crate::{Document, Files, Place, docx_xml, output::Output};
use lesson_workspace::args::optional_number;
use miniagent::{Result, Tool, Value, json};
use std::{io, path::Path};

pub struct ReadDocx(pub Files);

impl Tool for ReadDocx {
    fn spec(&self) -> Value {
        json!({"name": "read_docx", "description": "Read a Word file's paragraphs and tables.",
            "parameters": {"type": "object", "required": ["path"], "properties": {
                "path": {"type": "string"},
                "offset": {"type": "integer", "description": "First paragraph. Default: 1"},
                "skip": {"type": "integer", "description": "Only when a result says so"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        self.0.read(args, read_paragraphs)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn read_paragraphs(path: &Path, args: &Value, mut output: Output) -> Result<String> {
    let pieces = whole(path)?.pieces;
    let (first, count) = (optional_number(args, "offset")?.unwrap_or(1).max(1), pieces.len());
    if first > count {
        return Err(format!("there is no paragraph {first}. The last is {count}").into());
    }
    for number in first..=count {
        if !output.add("", &pieces[number - 1].text) {
            return Ok(output.continue_with(&format!("offset={number}")));
        }
    }
    Ok(output.finish())
}

pub fn whole(path: &Path) -> Result<Document> {
    let mut archive = office::open(path, ".docx", "word/")?;
    let styles = part(&mut archive, "word/styles.xml")?.unwrap_or_default();
    let marks = docx_xml::style_marks(&styles).map_err(damaged)?;
    // Word for the web sometimes uses the second name.
    let body = part(&mut archive, "word/document.xml")?;
    let body = body.or(part(&mut archive, "word/document2.xml")?);
    let body = body.ok_or(damaged("its main part is missing"))?;
    let mut paragraphs = docx_xml::paragraphs(&body, &marks).map_err(damaged)?;
    for name in ["word/footnotes.xml", "word/endnotes.xml"] {
        let notes = part(&mut archive, name)?.unwrap_or_default();
        paragraphs.extend(docx_xml::paragraphs(&notes, &marks).map_err(damaged)?);
    }
    if paragraphs.is_empty() {
        return Err("it has no text, so it is blank or holds only scanned pictures".into());
    }
    let mut document = Document::default();
    for (index, text) in paragraphs.into_iter().enumerate() {
        document.add(Place::Paragraph(index + 1), text)?;
    }
    Ok(document)
}

/// One file from the archive, if it is there.
fn part(archive: &mut Archive, name: &str) -> Result<Option<String>> {
    let Some(index) = archive.index_for_name(name) else { return Ok(None) };
    Ok(Some(io::read_to_string(archive.by_index(index).map_err(damaged)?).map_err(damaged)?))
}
