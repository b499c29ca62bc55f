//! What the reader of each format fills: pieces of text that know their place, and notes.

use std::collections::BTreeSet;

/// Even an empty line takes memory. An Excel sheet holds about half this many rows.
const MAX_PIECES: usize = 2_000_000;

/// Where a piece is, as a person would look for it. Everything counts from 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Line(usize),
    Page(usize),
    /// Empty paragraphs don't count, and each row of a table does.
    Paragraph(usize),
    Row {
        sheet: String,
        row: usize,
    },
}

impl Place {
    pub fn number(&self) -> usize {
        match self {
            Place::Line(number) | Place::Page(number) | Place::Paragraph(number) => *number,
            Place::Row { row, .. } => *row,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub place: Place,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub pieces: Vec<Piece>,
    /// What could not be read, such as one scanned page among typed ones.
    pub gaps: Vec<String>,
    /// Facts about the file as a whole, such as the names of its sheets.
    pub(crate) notes: Vec<String>,
    /// What the file has and text cannot hold: pictures, for example.
    pub(crate) left_out: BTreeSet<&'static str>,
    /// The number of the file's last page, paragraph or row.
    pub(crate) last: usize,
    /// Pieces before this number are not wanted.
    pub(crate) first: usize,
    /// How many more bytes are wanted.
    pub(crate) room: usize,
}

impl Document {
    /// Returns false once the document is full. A long file is then not read to its end.
    pub(crate) fn add(&mut self, place: Place, text: String) -> bool {
        if place.number() >= self.first {
            self.room = self.room.saturating_sub(text.len());
            self.pieces.push(Piece { place, text });
        }
        !self.is_full()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.room == 0 || self.pieces.len() >= MAX_PIECES
    }
}

/// Text for a table's cell. A line is a row, and a `|` in the text must not look like a border.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
