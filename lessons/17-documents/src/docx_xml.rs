//! From Word's XML to lines of Markdown, which models read well. One pass keeps paragraphs and
//! tables in their order. The tags are `p` for a paragraph, `t` for text, and `tr` and `tc` for a
//! table's rows and cells.

use crate::cells::one_line;
use miniagent::Result;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape::unescape};
use std::collections::HashMap;

/// What these hold is not on the page: a text box's second copy for old programs, tracked changes
/// that removed text or changed its format, the tab stops, and the small print above a character.
const UNSEEN: [&str; 7] = ["Fallback", "del", "moveFrom", "pPrChange", "tcPrChange", "tabs", "rt"];
/// Word's own limit for a table.
const MAX_COLUMNS: usize = 63;
/// Real files nest a few dozen tags deep.
const MAX_DEPTH: usize = 500;

/// From a style's id to the Markdown that starts its paragraphs, such as `## `.
pub type Marks = HashMap<String, String>;

/// A heading style's id depends on the language of the Word that saved it. Its name does not.
pub fn style_marks(xml: &str) -> Result<Marks> {
    let mut reader = Reader::from_str(xml);
    let (mut marks, mut id) = (Marks::new(), String::new());
    loop {
        match reader.read_event()? {
            Event::Start(tag) if tag.local_name().as_ref() == "style" => {
                id = attribute(&tag, "styleId");
            }
            Event::Empty(tag) | Event::Start(tag) if tag.local_name().as_ref() == "name" => {
                let name = attribute(&tag, "val").to_lowercase();
                let mark = match name.strip_prefix("heading ").map(str::parse) {
                    Some(Ok(level @ 1..=9)) => "#".repeat(level.min(6)),
                    _ if name == "title" => "#".to_string(),
                    _ if name.starts_with("list bullet") => "-".to_string(),
                    _ if name.starts_with("list number") => "-".to_string(),
                    _ => continue,
                };
                marks.insert(id.clone(), mark + " ");
            }
            Event::Eof => return Ok(marks),
            _ => {}
        }
    }
}

/// Each paragraph that has text, and each row of a table.
pub fn paragraphs(xml: &str, marks: &Marks) -> Result<Vec<String>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true; // `<br/>` comes as a start and an end
    let mut body = Body::default();
    let mut depth = 0;
    loop {
        match reader.read_event()? {
            Event::Start(tag) if UNSEEN.contains(&tag.local_name().as_ref()) => {
                reader.read_to_end(tag.name())?;
            }
            Event::Start(_) if depth >= MAX_DEPTH => return Err("its tags nest too deep".into()),
            Event::Start(tag) => {
                depth += 1;
                body.start(&tag, marks);
            }
            Event::End(tag) => {
                depth -= 1;
                body.end(tag.local_name().as_ref());
            }
            Event::Text(text) if body.in_text => body.write(&text),
            Event::CData(text) if body.in_text => body.write(&text),
            // `&amp;` is not part of the text around it, but an event of its own.
            Event::GeneralRef(name) if body.in_text => {
                body.write(&unescape(&format!("&{};", &*name))?);
            }
            Event::Eof if depth > 0 => return Err("its text breaks off".into()),
            Event::Eof => return Ok(body.lines),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Body {
    lines: Vec<String>,
    /// The paragraphs that have started and not ended. A text box puts one inside another.
    open: Vec<Paragraph>,
    /// Likewise the rows, each a list of cells, since a cell can hold a table.
    rows: Vec<Vec<Cell>>,
    in_text: bool,
    /// The label of the footnote that has just started.
    note: String,
}

#[derive(Default)]
struct Paragraph {
    mark: String,
    text: String,
}

#[derive(Default)]
struct Cell {
    text: String,
    /// A merged cell covers more columns. They are written as empty, so the next ones line up.
    extra_columns: usize,
}

impl Body {
    fn start(&mut self, tag: &BytesStart, marks: &Marks) {
        let value = || attribute(tag, "val");
        let label = |kind: &str| format!("[{kind} {}]", attribute(tag, "id"));
        match tag.local_name().as_ref() {
            "p" => self.open.push(Paragraph::default()),
            "t" => self.in_text = true,
            "tab" | "ptab" => self.write("\t"),
            "br" | "cr" => self.write("\n"),
            "noBreakHyphen" => self.write("-"),
            "pStyle" => self.mark(marks.get(&value()).map_or("", String::as_str)),
            "numId" if value() != "0" => self.mark("- "),
            "footnoteReference" => self.write(&label("footnote")),
            "endnoteReference" => self.write(&label("endnote")),
            kind @ ("footnote" | "endnote") => self.note = label(kind) + " ",
            "tr" => self.rows.push(Vec::new()),
            "tc" => self.add_cells(1),
            "gridBefore" => self.add_cells(value().parse().unwrap_or(0)),
            "gridSpan" => {
                if let Some(cell) = self.cell() {
                    cell.extra_columns = value().parse().unwrap_or(1).clamp(1, MAX_COLUMNS) - 1;
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "t" => self.in_text = false,
            "p" => {
                let Paragraph { mark, text } = self.open.pop().unwrap_or_default();
                if !text.trim().is_empty() {
                    let note = std::mem::take(&mut self.note);
                    let mark = if self.rows.is_empty() { mark } else { String::new() };
                    self.add_line(format!("{note}{mark}{}", text.trim()));
                }
            }
            "tr" => {
                let mut cells = Vec::new();
                for cell in self.rows.pop().unwrap_or_default() {
                    // An inner table's rows have been through this, and need it only once.
                    cells.push(one_line(&cell.text.replace("\\|", "|")));
                    cells.resize(cells.len() + cell.extra_columns, String::new());
                }
                if cells.iter().any(|cell| !cell.is_empty()) {
                    self.add_line(format!("| {} |", cells.join(" | ")));
                }
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(paragraph) = self.open.last_mut() {
            paragraph.text += text;
        }
    }

    /// The first mark wins, so a numbered heading stays a heading.
    fn mark(&mut self, mark: &str) {
        if let Some(paragraph) = self.open.last_mut().filter(|open| open.mark.is_empty()) {
            paragraph.mark = mark.to_string();
        }
    }

    fn add_cells(&mut self, count: usize) {
        if let Some(row) = self.rows.last_mut() {
            row.resize_with(row.len() + count.min(MAX_COLUMNS), Cell::default);
        }
    }

    fn cell(&mut self) -> Option<&mut Cell> {
        self.rows.last_mut()?.last_mut()
    }

    fn add_line(&mut self, line: String) {
        match self.cell() {
            Some(cell) => cell.text += &format!(" {line}"),
            None => self.lines.push(line),
        }
    }
}

/// By its name without the prefix, since `w:` is only a custom.
fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.attributes().flatten().find(|found| found.key.local_name().as_ref() == name);
    found.map(|found| found.value.to_string()).unwrap_or_default()
}
