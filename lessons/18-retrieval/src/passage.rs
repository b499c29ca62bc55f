//! Cutting a document into passages: short enough to send several, long enough to make sense.

use lesson_documents::{Piece, Place};
use miniagent::executor::clip;

/// Past this size, a passage ends where a paragraph does.
const ENOUGH_BYTES: usize = 600;
/// Here it ends regardless. Five of these fit in one tool result.
const MAX_BYTES: usize = 1200;
const MAX_HEADING_BYTES: usize = 120;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// The path from the workspace.
    pub file: String,
    pub first: Place,
    pub last: Place,
    /// The nearest heading above it, or nothing.
    pub heading: String,
    pub text: String,
}

impl Passage {
    /// Such as `notes.md, lines 3-9`: enough for a person to check, or a tool to read on.
    pub fn citation(&self) -> String {
        let ((unit, first), (_, last)) =
            (unit_and_number(&self.first), unit_and_number(&self.last));
        if first == last {
            format!("{}, {unit} {first}", self.file)
        } else {
            format!("{}, {unit}s {first}-{last}", self.file)
        }
    }

    /// What is indexed. "Within 30 days" does not say what it is about, but its heading does.
    pub(crate) fn with_context(&self) -> String {
        let name = self.file.rsplit_once('.').map_or(self.file.as_str(), |(name, _)| name);
        let sheet = if let Place::Row { sheet, .. } = &self.first { sheet } else { "" };
        format!("{name} / {sheet} / {} / {}", self.heading, self.text)
    }
}

fn unit_and_number(place: &Place) -> (String, usize) {
    match place {
        Place::Line(number) => ("line".into(), *number),
        Place::Page(number) => ("page".into(), *number),
        Place::Paragraph(number) => ("paragraph".into(), *number),
        Place::Row { sheet, row } => (format!("sheet {sheet:?}, row"), *row),
        _ => ("part".into(), 1),
    }
}

/// Packs a file's pieces into passages, in order. None crosses into another page or sheet, or from
/// the text of one heading into the next.
pub fn split(file: &str, pieces: &[Piece]) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut heading = String::new();
    let (mut in_code, mut after_blank, mut after_heading) = (false, false, false);
    for piece in pieces {
        if piece.text.trim().is_empty() {
            after_blank = true;
            continue;
        }
        in_code ^= piece.text.trim_start().starts_with("```");
        // In a block of code, `#` starts a comment.
        let title = if in_code { None } else { title(piece) };
        if let Some(title) = title {
            heading = clip(title, MAX_HEADING_BYTES);
        }
        // A heading stays with what follows it, even if that is another heading.
        let new_section = title.is_some() && !after_heading;
        let in_paragraph = matches!(piece.place, Place::Line(_)) && (in_code || !after_blank);
        let may_end = !in_paragraph && !after_heading;
        for part in cut(&piece.text) {
            match passages.last_mut() {
                Some(open) if !new_section && has_room(open, &piece.place, part, may_end) => {
                    open.text += if after_blank { "\n\n" } else { "\n" };
                    open.text += part;
                    open.last = piece.place.clone();
                    open.heading = heading.clone();
                }
                _ => passages.push(Passage {
                    file: file.to_string(),
                    first: piece.place.clone(),
                    last: piece.place.clone(),
                    heading: heading.clone(),
                    text: part.to_string(),
                }),
            }
        }
        (after_blank, after_heading) = (false, title.is_some());
    }
    passages
}

/// The words of a Markdown heading. Lesson 17 writes Word's headings that way too.
fn title(piece: &Piece) -> Option<&str> {
    let has_headings = matches!(piece.place, Place::Line(_) | Place::Paragraph(_));
    let words = piece.text.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
    has_headings.then_some(words.trim())
}

fn has_room(open: &Passage, place: &Place, part: &str, may_end: bool) -> bool {
    let same_part = match (&open.last, place) {
        (Place::Row { sheet, .. }, Place::Row { sheet: next, .. }) => sheet == next,
        (Place::Page(page), Place::Page(next)) => page == next,
        _ => true,
    };
    let enough = may_end && open.text.len() >= ENOUGH_BYTES;
    same_part && !enough && open.text.len() + part.len() + 2 <= MAX_BYTES
}

/// A page or a long paragraph in parts that fit. Each ends at the best break that is near enough.
fn cut(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while text.len() > MAX_BYTES {
        let most = &text[..text.floor_char_boundary(MAX_BYTES)];
        let after = |mark: &&str| most.rfind(mark).map(|start| start + mark.len());
        let mut ends = [".\n", "。", ". ", "\n", "，", " "].iter().filter_map(after);
        let end = ends.find(|end| *end >= ENOUGH_BYTES).unwrap_or(most.len());
        parts.push(text[..end].trim_end());
        text = &text[end..];
    }
    parts.push(text.trim_end());
    parts.retain(|part| !part.is_empty());
    parts
}
