//! A Word file has no pages until a program lays it out, so we count paragraphs.

mod body;
mod signs;
mod styles;

use crate::file::{Archive, NO_TEXT, damaged, names_starting, xml_part};
use crate::{Document, Place};
use body::Body;
use miniagent::Result;
use styles::Styles;

pub fn read(mut archive: Archive, document: &mut Document) -> Result<()> {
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

    document.left_out = body.left_out;
    document.last = lines.len();
    for (index, text) in lines.into_iter().enumerate() {
        document.add(Place::Paragraph(index + 1), text);
    }
    Ok(())
}
