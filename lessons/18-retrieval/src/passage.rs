//! Cutting a document into passages: short enough to send several, long enough to make sense.

use lesson_documents::{Piece, Place};
use miniagent::executor::clip;

/// Past this size, a passage ends where a paragraph does.
const ENOUGH_BYTES: usize = 600;
/// At this size it always ends. Five of these fit in one tool result.
const MAX_BYTES: usize = 1200;
const MAX_HEADING_BYTES: usize = 120;
const MAX_HEADER_BYTES: usize = 600;
/// A table's header is looked for in this many rows, since a title may stand above it.
const TOP_ROWS: usize = 10;
/// Places to cut a long text, best first. The end of a line comes before the end of a sentence,
/// since a line may be a table's row: `Fern Tea, Inc.  12  50`.
const BREAKS: [&str; 7] = [".\n", "。\n", "\n", "。", ". ", "，", " "];

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// The path from the workspace.
    pub file: String,
    pub first: Place,
    pub last: Place,
    /// The nearest heading above it, or nothing.
    pub heading: String,
    /// For rows from further down a CSV file or a sheet: the row that names the columns.
    pub header: String,
    pub text: String,
}

impl Passage {
    /// Such as `notes.md, lines 3-9`: enough for a person to check, or a tool to read on.
    pub fn citation(&self) -> String {
        let unit = match &self.first {
            Place::Line(_) => "line".to_string(),
            Place::Page(_) => "page".to_string(),
            Place::Paragraph(_) => "paragraph".to_string(),
            Place::Row { sheet, .. } => format!("sheet {sheet:?}, row"),
        };
        let (first, last) = (self.first.number(), self.last.number());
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
        format!("{name} / {sheet} / {}{} / {}", self.heading, self.header, self.text)
    }
}

/// A file's pieces as passages, in order. No passage crosses into another page or sheet.
pub fn split(file: &str, pieces: &[Piece]) -> Vec<Passage> {
    let mut passages = Vec::new();
    for part in pieces.chunk_by(|a, b| is_same_part(&a.place, &b.place)) {
        let mut packed = pack(file, part);
        if let Some(header) = header(file, part) {
            // `500,,Rent` means nothing without the names of its columns.
            for passage in &mut packed {
                if passage.first.number() > header.place.number() {
                    passage.header = clip(&header.text, MAX_HEADER_BYTES);
                }
            }
        }
        passages.extend(packed);
    }
    passages
}

fn is_same_part(place: &Place, next: &Place) -> bool {
    match (place, next) {
        (Place::Row { sheet, .. }, Place::Row { sheet: next, .. }) => sheet == next,
        (Place::Page(page), Place::Page(next)) => page == next,
        _ => true,
    }
}

/// A table's first row that is more than half full. `None` if the file is not a table.
fn header<'a>(file: &str, rows: &'a [Piece]) -> Option<&'a Piece> {
    let name = file.to_lowercase();
    let separators: &[char] = match rows.first()?.place {
        Place::Row { .. } => &['|'],
        _ if name.ends_with(".csv") || name.ends_with(".tsv") => &[',', ';', '\t'],
        _ => return None,
    };
    let top = &rows[..rows.len().min(TOP_ROWS)];

    let filled = |row: &Piece, separator: char| {
        let mut in_quotes = false;
        let cells = row.text.split(|letter| {
            in_quotes ^= letter == '"';
            letter == separator && !in_quotes
        });
        cells.filter(|cell| !cell.trim().is_empty()).count()
    };
    let usual = |separator: char| {
        let mut counts: Vec<usize> = top.iter().map(|row| filled(row, separator)).collect();
        counts.sort();
        counts[counts.len() / 2]
    };
    // The real separator is the one that gives a usual row the most cells.
    let separator = *separators.iter().max_by_key(|separator| usual(**separator))?;
    top.iter().find(|row| filled(row, separator) * 2 > usual(separator))
}

/// Packs pieces into passages. None crosses from the text of one heading into the next.
fn pack(file: &str, pieces: &[Piece]) -> Vec<Passage> {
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
                Some(open) if !new_section && has_room(open, part, may_end) => {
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
                    header: String::new(),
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

fn has_room(open: &Passage, part: &str, may_end: bool) -> bool {
    let enough = may_end && open.text.len() >= ENOUGH_BYTES;
    !enough && open.text.len() + part.len() + 2 <= MAX_BYTES
}

/// A page or a long paragraph in parts that fit. Each ends at the best break that is near enough.
fn cut(mut text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while text.len() > MAX_BYTES {
        let most = &text[..text.floor_char_boundary(MAX_BYTES)];
        let after = |mark: &&str| most.rfind(mark).map(|start| start + mark.len());
        let mut ends = BREAKS.iter().filter_map(after);
        let end = ends.find(|end| *end >= ENOUGH_BYTES).unwrap_or(most.len());
        parts.push(text[..end].trim_end());
        text = &text[end..];
    }
    parts.push(text.trim_end());
    parts.retain(|part| !part.is_empty());
    parts
}
