//! Plain text for the looks that change a meaning, such as raised or struck-out words.

use miniagent::console::harmless;

/// Markdown's mark for text that is struck out: `~~100~~`.
pub fn strike(text: &mut String, words: &str) {
    if text.ends_with("~~") {
        text.truncate(text.len() - 2); // the line continues from the words before
    } else {
        *text += "~~";
    }
    *text += words;
    *text += "~~";
}

/// A power or a footnote's number: `10^6`.
pub fn raise(text: &mut String, words: &str) {
    let needs_no_mark = matches!(words.trim(), "st" | "nd" | "rd" | "th" | "®" | "™" | "*");
    let is_our_label = words.starts_with('[');
    // The power in 10^-12 can come in parts. Only its first part needs the mark.
    let before_power = text.trim_end_matches(|letter| "0123456789+-−".contains(letter));
    if !needs_no_mark && !is_our_label && !before_power.ends_with('^') {
        *text += "^";
    }
    *text += words;
}

/// H2O needs no mark, but a lowered 2 must not turn 101 into 1012.
pub fn lower(text: &mut String, words: &str) {
    let before_number = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let after_number = before_number.len() < text.len();
    if after_number && !before_number.ends_with(|end: char| end.is_alphabetic() || end == '_') {
        *text += "_";
    }
    *text += words;
}

/// A block of code in Markdown. Its fence is longer than any run of backticks inside, so the text
/// cannot close it.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n\n", harmless(text))
}
