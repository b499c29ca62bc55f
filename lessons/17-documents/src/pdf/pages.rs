//! An open PDF, and each page with what is missing from it. The library reads past any damage,
//! so we must look for the damage ourselves.

use super::{columns, letters, phrases, table};
use crate::file::{ENCRYPTED, MAX_UNPACKED_BYTES, NO_TEXT, damaged, other_kind, read_bytes};
use flate2::read::ZlibDecoder;
use miniagent::Result;
use pdfboss_core::{Document, Error, FormField, Object, Page};
use pdfboss_text::{FontCache, ReadingOrder};
use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

const NO_LETTERS: &str = "its font does not say which letters it draws. It needs OCR first";
/// Turned text is read apart from the rest, so a turned heading is no longer above its column.
const TURNED: &str = "[turned text, out of its place. It may hold a table's headings]";
/// The mark for a letter that could not be identified.
const UNKNOWN: char = '\u{FFFD}';
/// With less text than this, a page that is mostly a picture is probably a scan with a stamp.
const STAMP_BYTES: usize = 200;

pub struct Pdf {
    file: Document,
    fonts: FontCache,
    fields: Vec<FormField>,
    /// What is wrong with the file as a whole.
    pub gaps: Vec<String>,
}

/// A page's text, with notes as in [`crate::Document`].
#[derive(Default)]
pub struct PageText {
    pub text: String,
    pub gaps: Vec<String>,
    pub left_out: Vec<String>,
}

impl Pdf {
    pub fn open(path: &Path) -> Result<Pdf> {
        let bytes = read_bytes(path)?;
        if !bytes.windows(5).take(1024).any(|window| window == b"%PDF-") {
            return Err(other_kind("PDF", &bytes));
        }
        check_lengths(&bytes)?;
        let has_end = pdfboss_core::xref::startxref(&bytes).is_some();
        let file = match Document::load(bytes) {
            Err(Error::Encrypted) => return Err(ENCRYPTED.into()),
            file => file.map_err(damaged)?,
        };

        let claimed_pages = file.page_count();
        let found_pages = file.flattened_page_count();
        if found_pages == 0 {
            return Err(damaged("no page was found"));
        }

        let mut gaps = Vec::new();
        if !has_end || found_pages < claimed_pages {
            gaps.push("part of this file is damaged, so pages or text may be missing".to_string());
        }
        if !file.embedded_files().is_empty() {
            gaps.push("the files attached to this PDF are not read".to_string());
        }
        if file.interactive_form().is_some_and(|form| form.xfa) {
            gaps.push("this is an XFA form, so some of its entries may be missing".to_string());
        }
        Ok(Pdf { fields: file.form_fields(), file, fonts: FontCache::default(), gaps })
    }

    pub fn page_count(&self) -> usize {
        self.file.flattened_page_count()
    }

    /// `number` counts from 1. A page with nothing to read is an error.
    pub fn page(&self, number: usize) -> Result<PageText> {
        let page = self.file.page(number - 1).map_err(damaged)?;
        let extract = pdfboss_text::extract_spans_and_rulings_reporting_cached;
        let (mut spans, rulings, report) =
            extract(&self.file, &page, &self.fonts, ReadingOrder::Content).map_err(damaged)?;
        // No viewer shows what lies outside the page.
        spans.retain(|span| span.bbox.intersect(page.crop_box).is_some());
        letters::restore_spaces(&mut spans);

        let mut lines = Vec::new();
        for phrases in phrases::by_direction(&spans, &rulings) {
            if !lines.is_empty() && !phrases.is_empty() {
                lines.push(TURNED.to_string());
            }
            for block in columns::in_reading_order(phrases) {
                lines.extend(table::write(&block));
            }
        }
        lines.extend(self.entries_and_comments(&page));
        let mut read = PageText { text: lines.join("\n"), ..PageText::default() };

        let damage = match report.skipped.first() {
            Some(skipped) => Some(format!("{}: {}", skipped.kind, skipped.cause)),
            None if self.is_whole(&page) => None,
            None => Some("a part is lost, or does not unpack".to_string()),
        };
        match damage {
            Some(cause) if read.text.is_empty() => return Err(damaged(cause)),
            Some(cause) => read.gaps.push(format!("damaged ({cause}), so text may be missing")),
            None if read.text.is_empty() => return Err(NO_TEXT.into()),
            None => {}
        }

        let unknown = read.text.matches(UNKNOWN).count();
        let known = read.text.matches(char::is_alphanumeric).count();
        if unknown > known * 10 {
            return Err(NO_LETTERS.into());
        } else if unknown > 0 {
            read.gaps.push(format!("each {UNKNOWN} is a letter that could not be read"));
        }

        self.note_pictures(&page, &mut read)?;
        Ok(read)
    }

    /// What people typed into a form, and their comments. Neither is among the page's own text.
    fn entries_and_comments(&self, page: &Page) -> Vec<String> {
        let annotations = self.file.annotations(page);
        let mut lines = Vec::new();
        for field in &self.fields {
            let mut boxes = field.widgets.iter().map(|widget| Some(widget.object));
            let on_page = boxes.any(|id| annotations.iter().any(|found| found.object == id));
            let value = match field.state() {
                Some("Off") => "not ticked".to_string(),
                Some(state) => format!("ticked ({state})"),
                None => field.text().unwrap_or(field.selected().join(", ")),
            };
            if on_page && !value.is_empty() {
                let name = field.alternate_name.as_ref().unwrap_or(&field.name);
                lines.push(format!("[form field {name:?}] {value}"));
            }
        }

        for annotation in annotations {
            let is_comment = annotation.markup.is_some() && !annotation.flags.hidden();
            if is_comment && let Some(text) = annotation.contents.filter(|text| !text.is_empty()) {
                lines.push(format!("[comment] {text}"));
            }
        }
        lines
    }

    fn note_pictures(&self, page: &Page, read: &mut PageText) -> Result<()> {
        let found = pdfboss_text::placed_images_reporting_cached(&self.file, page, &self.fonts);
        let (pictures, _) = found.map_err(damaged)?;
        let mut area = 0.0;
        for picture in &pictures {
            area += picture.bbox.width() * picture.bbox.height();
        }

        let (width, height) = page.size();
        if area > width * height / 2.0 && read.text.len() < STAMP_BYTES {
            read.gaps.push("most of this page is a picture. If it is a scan, it needs OCR".into());
        } else if !pictures.is_empty() {
            read.left_out.push("pictures".to_string());
        }
        Ok(())
    }

    /// Whether all of the page's drawing commands are there, and unpack to their end.
    fn is_whole(&self, page: &Page) -> bool {
        let Some(contents) = page.dict().get("Contents") else { return true };
        let parts = match self.file.resolve(contents) {
            Ok(Object::Array(parts)) => parts,
            _ => vec![contents.clone()],
        };
        for part in parts {
            let Ok(Object::Stream(stream)) = self.file.resolve(&part) else { return false };
            let packed = stream.dict.get_name("Filter").is_some_and(|name| name.0 == "FlateDecode");
            let mut unpacked = ZlibDecoder::new(&stream.data[..]).take(MAX_UNPACKED_BYTES);
            if packed && io::copy(&mut unpacked, &mut io::sink()).is_err() {
                return false;
            }
        }
        true
    }
}

/// `/Length 7 0 R` says that a stream's length is in object 7, which should be a number. If it is
/// another stream, the library calls itself to find that one's length, until the stack runs out.
fn check_lengths(bytes: &[u8]) -> Result<()> {
    let (mut lengths, mut dictionaries) = (HashSet::new(), HashSet::new());
    let mut last: [&[u8]; 3] = [b""; 3];
    for word in bytes.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        match last {
            [key, id, _] if key.ends_with(b"/Length") && word[0] == b'R' => lengths.insert(id),
            [id, _, b"obj"] if word.starts_with(b"<<") => dictionaries.insert(id),
            [_, id, _] if word.starts_with(b"obj<<") => dictionaries.insert(id),
            _ => false,
        };
        last = [last[1], last[2], word];
    }

    // A file that was edited may have given a few old numbers to new objects.
    if lengths.intersection(&dictionaries).count() > 1_000 {
        return Err(damaged("its streams take their lengths from one another"));
    }
    Ok(())
}
