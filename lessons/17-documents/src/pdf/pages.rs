//! An open PDF, and each page with what is missing from it. The library reads past any damage,
//! so we must look for the damage ourselves.

use super::drawings::has_drawing;
use crate::file::{ENCRYPTED, MAX_UNPACKED_BYTES, NO_TEXT, damaged};
use flate2::read::ZlibDecoder;
use miniagent::Result;
use pdfboss_core::{Document, Error, FormField, Object, Page};
use pdfboss_text::{FontCache, ReadingOrder};
use std::collections::HashSet;
use std::io::{self, Read};

const NO_LETTERS: &str = "its font does not say which letters it draws. It needs OCR first";
/// The mark for a letter that could not be identified.
const UNKNOWN: char = '\u{FFFD}';
/// With less text than this, a page that is mostly a picture is probably a scan with a stamp.
const STAMP_BYTES: usize = 200;

pub struct Pdf {
    pub page_count: usize,
    file: Document,
    fonts: FontCache,
    fields: Vec<FormField>,
}

impl Pdf {
    /// Adds to `gaps` whatever is wrong with the file as a whole.
    pub fn open(bytes: Vec<u8>, gaps: &mut Vec<String>) -> Result<Pdf> {
        check_lengths(&bytes)?;
        let has_end = pdfboss_core::xref::startxref(&bytes).is_some();
        let file = match Document::load(bytes) {
            Err(Error::Encrypted) => return Err(ENCRYPTED.into()),
            file => file.map_err(damaged)?,
        };

        let claimed_pages = file.page_count();
        let page_count = file.flattened_page_count();
        if page_count == 0 {
            return Err(damaged("no page was found"));
        }

        if !has_end || page_count < claimed_pages {
            gaps.push("part of this file is damaged, so pages or text may be missing".to_string());
        }
        if !file.embedded_files().is_empty() {
            gaps.push("the files attached to this PDF are not read".to_string());
        }
        if file.interactive_form().is_some_and(|form| form.xfa) {
            gaps.push("this is an XFA form, so some of its entries may be missing".to_string());
        }
        Ok(Pdf { page_count, fields: file.form_fields(), file, fonts: FontCache::default() })
    }

    /// The text of a page, counted from 1, and its gaps. A page with nothing to read is an error.
    pub fn page(&self, number: usize) -> Result<(String, Vec<String>)> {
        let page = self.file.page(number - 1).map_err(damaged)?;
        let extract = pdfboss_text::extract_spans_and_rulings_reporting_cached;
        let (mut spans, rulings, report) =
            extract(&self.file, &page, &self.fonts, ReadingOrder::Content).map_err(damaged)?;
        // No viewer shows what lies outside the page.
        spans.retain(|span| span.bbox.intersect(page.crop_box).is_some());

        let mut lines = pdf_layout::lines(spans, &rulings);
        lines.extend(self.entries_and_comments(&page));
        let mut text = lines.join("\n");
        let mut gaps = Vec::new();

        let damage = match report.skipped.first() {
            Some(skipped) => Some(format!("{}: {}", skipped.kind, skipped.cause)),
            None if self.is_whole(&page) => None,
            None => Some("a part is lost, or does not unpack".to_string()),
        };
        match damage {
            Some(cause) if text.is_empty() => return Err(damaged(cause)),
            Some(cause) => gaps.push(format!("damaged ({cause}), so text may be missing")),
            None if text.is_empty() => return Err(NO_TEXT.into()),
            None => {}
        }

        let unknown = text.matches(UNKNOWN).count();
        let known = text.matches(char::is_alphanumeric).count();
        if unknown > known * 10 {
            return Err(NO_LETTERS.into());
        } else if unknown > 0 {
            gaps.push(format!("each {UNKNOWN} is a letter that could not be read"));
        }

        let (width, height) = page.size();
        let picture_area = self.picture_area(&page)?;
        if picture_area > width * height / 2.0 && text.len() < STAMP_BYTES {
            gaps.push("most of this page is a picture. If it is a scan, it needs OCR".into());
        } else if picture_area > 0.0 {
            text.insert_str(0, "[Left out: pictures]\n");
        }
        if has_drawing(&self.file, &page) {
            text.insert_str(0, "[Left out: drawings, such as a chart or shading]\n");
        }
        Ok((text, gaps))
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

    fn picture_area(&self, page: &Page) -> Result<f32> {
        let found = pdfboss_text::placed_images_reporting_cached(&self.file, page, &self.fonts);
        let (pictures, _) = found.map_err(damaged)?;
        Ok(pictures.iter().map(|picture| picture.bbox.width() * picture.bbox.height()).sum())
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
