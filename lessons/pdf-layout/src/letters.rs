//! The letters of a span, which is the text that one command draws: where they are, and which.

use pdfboss_core::{Matrix, Point};
use pdfboss_text::TextSpan;
use unicode_bidi::ParagraphBidiInfo;
use unicode_normalization::UnicodeNormalization;

/// About the width of a digit, in ems.
const LETTER_WIDTH: f32 = 0.55;

/// A font may draw a Chinese character and a dictionary's radical with one shape, and the PDF then
/// names the radical. Unicode's normal form undoes most of those. These pairs are the rest.
const RADICALS: &str = "⺟⺠⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻫⻬⻭⻮⻯⻰⻱⻲⻳⼾";
const CHARACTERS: &str = "母民西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄斉齐歯齿竜龙龜亀龟户";

#[derive(Clone)]
pub struct Phrase {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// The height of the baseline. It grows towards the top of the page.
    pub y: f32,
    pub size: f32,
    /// Phrases are numbered in the order in which the file draws them.
    pub order: usize,
    /// Which cell of its line it is in, if the page draws a table's borders around it.
    pub cell: Option<usize>,
}

/// Ghostscript often draws no space between two words. It draws the letters on each side of the gap
/// as one span, with wide letter spacing. The library counts that spacing after the second letter
/// too, so the span seems to run into the next one. This finds such spans, and adds the space.
pub fn restore_spaces(spans: &mut [TextSpan]) {
    for index in 1..spans.len() {
        let (next_x, next_y) = (spans[index].x, spans[index].y);
        let span = &mut spans[index - 1];
        let letters: Vec<char> = span.text.chars().collect();
        let [first, second] = letters[..] else { continue };

        let spacing = (span.end_x - next_x) / span.size;
        let width_of_letters = (span.end_x - span.x) / span.size - 2.0 * spacing;
        let is_spaced = (0.18..1.5).contains(&spacing) && width_of_letters > 0.4;
        // An accent overlaps its letter, and the numbers of a chart may overlap each other.
        let is_text = |letter: char| letter.is_alphanumeric() || ".,;:!?()\"'’”“".contains(letter);
        let is_number = first.is_numeric() && second.is_numeric();
        if is_spaced && next_y == span.y && is_text(first) && is_text(second) && !is_number {
            span.text = format!("{first} {second}");
            span.end_x = next_x;
        }
    }
}

/// The library gives only the two ends of a span, and a span can have wide gaps inside. This cuts
/// it at each space, and estimates where the pieces are.
pub fn pieces(span: &TextSpan, turn: Matrix) -> Vec<Phrase> {
    let start = turn.apply(Point::new(span.x, span.y));
    let width = turn.apply(Point::new(span.end_x, span.end_y)).x - start.x;
    // Text that is lined up with spaces usually has letters of one width.
    let estimate = if span.text.contains("  ") { width_in_letters } else { proportional_width };
    let units = |text: &str| text.chars().map(estimate).sum::<f32>();
    let mut letter_width = width / units(&span.text).max(0.5);

    // Some programs make a table's gaps by stretching the spaces, or else the letter spacing.
    let parts: Vec<&str> = span.text.split_inclusive(' ').collect();
    let spaces = span.text.matches(' ').count();
    let only_digits = span.text.chars().all(|letter| letter.is_ascii_digit());
    let widest = if only_digits || parts.len() > 1 { 0.75 } else { 1.2 };
    let stretched = letter_width > widest * span.size && !span.invisible;
    let mut extra = 0.0;
    if stretched {
        letter_width = LETTER_WIDTH * span.size;
        extra = width - letter_width * units(&span.text);
    }
    let parts = if stretched && spaces == 0 {
        span.text.split_inclusive(|_| true).collect()
    } else {
        parts
    };
    let extra_each = extra / if spaces > 0 { spaces } else { parts.len() } as f32;

    let mut pieces = Vec::new();
    let mut left = start.x;
    for part in parts {
        let right = left + letter_width * units(part.trim_end());
        let text = part.to_string();
        let y = start.y;
        pieces.push(Phrase { text, left, right, y, size: span.size, order: 0, cell: None });
        left += letter_width * units(part) + extra_each;
    }
    pieces
}

/// Chinese, Japanese or Korean. Such a character is as wide as two Latin letters.
pub fn is_wide(letter: char) -> bool {
    letter >= '\u{2E80}' && !('\u{E000}'..='\u{FB06}').contains(&letter)
}

pub fn width_in_letters(letter: char) -> f32 {
    if is_wide(letter) { 2.0 } else { 1.0 }
}

fn proportional_width(letter: char) -> f32 {
    match letter {
        ' ' => 0.5,
        'A'..='Z' | 'm' | 'w' => 1.3,
        _ => width_in_letters(letter),
    }
}

/// Swaps look-alikes for plain letters: `ﬁ` is one character, and a search for `fi` would miss it.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    for letter in text.chars() {
        match letter {
            '\u{FB00}'..='\u{FB06}' | '\u{2E80}'..='\u{2FDF}' => {
                match RADICALS.chars().zip(CHARACTERS.chars()).find(|pair| pair.0 == letter) {
                    Some((_, character)) => plain.push(character),
                    None => plain.extend(letter.nfkc()),
                }
            }
            '\u{AD}' => plain.push('-'),
            '\0' => {}
            _ => plain.push(letter),
        }
    }
    let mut plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");

    // A row of dots only leads the eye to a number, and each dot would cost a token.
    while plain.contains(". . . .") {
        plain = plain.replace(". . . .", ". . .");
    }

    // Arabic and Hebrew are drawn from left to right, and read from right to left.
    ParagraphBidiInfo::new(&plain, None).reorder_line(0..plain.len()).to_string()
}
