//! From Word's XML to lines of Markdown. The tags are `p` for a paragraph, `r` for a run of text
//! with one look, `t` for the text, and `tbl`, `tr` and `tc` for a table, its rows and its cells.

use super::signs;
use super::styles::{Styles, is_on, mark, property, setting};
use crate::{document::one_line, xml::Element};
use lesson_common::marks;
use std::collections::BTreeSet;

/// Word's own limit for a table.
const MAX_COLUMNS: usize = 63;
/// A merged cell's text is repeated in each of its rows, but only up to this size.
const MAX_REPEATED_BYTES: usize = 200;

pub struct Body<'a> {
    styles: Styles<'a>,
    pub left_out: BTreeSet<&'static str>,
    /// The lines of the text boxes in the paragraph that is being read.
    boxes: Vec<String>,
}

impl<'a> Body<'a> {
    pub fn new(styles: Styles<'a>) -> Body<'a> {
        Body { styles, left_out: BTreeSet::new(), boxes: Vec::new() }
    }

    /// Each paragraph in `element` that has text, and each row of a table.
    pub fn lines(&mut self, element: &Element) -> Vec<String> {
        let mut lines = Vec::new();
        for child in &element.children {
            match child.name.as_str() {
                "p" => lines.extend(self.paragraph(child)),
                "tbl" => lines.extend(self.table(child)),
                _ if self.is_skipped(child) => {}
                _ => lines.extend(self.lines(child)),
            }
        }
        lines
    }

    /// Whether we do not look inside this element. If that loses something, it is noted.
    fn is_skipped(&mut self, element: &Element) -> bool {
        let lost = match element.name.as_str() {
            // Properties, a text box's second copy, and the small print above a character.
            "pPr" | "rPr" | "Fallback" | "rt" => return true,
            "del" | "moveFrom" => "text that tracked changes deleted",
            "blip" | "imagedata" | "chart" | "relIds" => "pictures, charts or diagrams",
            "object" | "altChunk" => "embedded files",
            _ => return false,
        };
        self.left_out.insert(lost);
        true
    }

    fn paragraph(&mut self, paragraph: &Element) -> Vec<String> {
        let look = self.styles.layers(paragraph, "p");
        let mut text = String::new();
        // The first layer is the paragraph's own properties, which say nothing about its runs.
        self.write(paragraph, look.get(1..).unwrap_or_default(), &mut text);

        let mut lines = std::mem::take(&mut self.boxes);
        if !text.trim().is_empty() {
            if self.styles.is_numbered(&look) {
                self.left_out.insert("the automatic numbers of lists and headings");
            }
            lines.push(mark(&look) + text.trim());
        }
        lines
    }

    /// Adds what a person would see of `element` to `text`. `look` is the paragraph's styles.
    fn write(&mut self, element: &Element, look: &[&Element], text: &mut String) {
        for child in &element.children {
            let label = |kind: &str| format!("[{kind} {}]", child.attribute("id"));
            match child.name.as_str() {
                "r" => self.run(child, look, text),
                "t" => *text += &child.text,
                "tab" | "ptab" => *text += "\t",
                "br" | "cr" => *text += "\n",
                "noBreakHyphen" => *text += "-",
                "sym" => *text += &signs::symbol_element(child),
                "ffData" => *text += &signs::form_field(child),
                "oMath" => signs::equation(child, text),
                "footnoteReference" => *text += &label("footnote"),
                "endnoteReference" => *text += &label("endnote"),
                "commentReference" => *text += &label("comment"),
                "txbxContent" => {
                    let mut lines = std::mem::take(&mut self.boxes);
                    lines.extend(self.lines(child));
                    self.boxes = lines;
                }
                _ if self.is_skipped(child) => {}
                _ => self.write(child, look, text),
            }
        }
    }

    /// A run's look can change its meaning: 10 with a raised 6 is not 106.
    fn run(&mut self, run: &Element, paragraph_look: &[&Element], text: &mut String) {
        let mut words = String::new();
        self.write(run, paragraph_look, &mut words);
        if words.trim().is_empty() {
            *text += &words;
            return;
        }

        let mut look = self.styles.layers(run, "r");
        look.extend(paragraph_look);
        if is_on(&look, "vanish") {
            self.left_out.insert("hidden text");
            return;
        }
        if let Some(fonts) = property(&look, "rFonts") {
            words = signs::in_font(&words, fonts.attribute("ascii"));
        }

        if is_on(&look, "strike") || is_on(&look, "dstrike") {
            marks::strike(text, &words);
        } else if setting(&look, "vertAlign") == Some("superscript") {
            marks::raise(text, &words);
        } else if setting(&look, "vertAlign") == Some("subscript") {
            marks::lower(text, &words);
        } else {
            *text += &words;
        }
    }

    fn table(&mut self, table: &Element) -> Vec<String> {
        let mut lines = Vec::new();
        let mut above = Vec::new();
        for row in table.find_all("tr") {
            let properties = Vec::from_iter(row.child("trPr"));
            let mut cells = vec![String::new(); column_count(&properties, "gridBefore")];
            for cell in row.find_all("tc") {
                let text = self.cell(cell, above.get(cells.len()));
                // A wide cell's other columns are written as empty, so the next cells line up.
                let width = column_count(&Vec::from_iter(cell.child("tcPr")), "gridSpan");
                cells.push(text);
                cells.resize(cells.len() + width.saturating_sub(1), String::new());
            }

            if cells.iter().any(|cell| !cell.is_empty()) {
                lines.push(format!("| {} |", cells.join(" | ")));
            }
            above = cells;
        }
        lines
    }

    fn cell(&mut self, cell: &Element, above: Option<&String>) -> String {
        let merge = setting(&Vec::from_iter(cell.child("tcPr")), "vMerge");
        match (merge, above) {
            (Some("" | "continue"), Some(text)) if text.len() <= MAX_REPEATED_BYTES => text.clone(),
            (Some("" | "continue"), Some(_)) => "[as above]".to_string(),
            // An inner table's borders are already escaped, and need that only once.
            _ => one_line(&self.lines(cell).join(" ").replace("\\|", "|")),
        }
    }
}

fn column_count(properties: &[&Element], name: &str) -> usize {
    let count = setting(properties, name).unwrap_or_default().parse().unwrap_or(0);
    count.min(MAX_COLUMNS)
}
