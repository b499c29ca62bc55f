//! Finding a text without being fooled by part of a number: `60` is not in `160`.

use regex::{Captures, Regex};
use std::sync::LazyLock;

/// Digits with commas between them, perhaps as the end of an id such as `FT-101`.
static WITH_COMMAS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("([A-Za-z]-)?[0-9]+(,[0-9]+)+").expect("the pattern is valid"));

/// Whether an answer says `wanted`, in any letter case. A number must be the whole number: `1250`
/// is found in `1,250.00`, but not in `31250`, `-1250` or `1250.5`.
pub fn mentions(answer: &str, wanted: &str) -> bool {
    let plain = |text: &str| WITH_COMMAS.replace_all(text, without_commas).to_lowercase();
    has(&plain(answer), &plain(wanted))
}

/// `1,250` becomes `1250`. But in `FT-101,120` or `2025,120` the comma separates two numbers.
fn without_commas(found: &Captures) -> String {
    let text = &found[0];
    let groups: Vec<&str> = text.split(',').collect();

    let is_an_id = found.get(1).is_some();
    let in_threes = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    if in_threes && !is_an_id { groups.concat() } else { text.to_string() }
}

/// Like `contains`, but a match may not begin or end in the middle of a number.
pub(crate) fn has(text: &str, wanted: &str) -> bool {
    for (start, _) in text.match_indices(wanted) {
        let before = &text[..start];
        let after = &text[start + wanted.len()..];

        let cuts_the_start = wanted.starts_with(is_digit) && number_starts_in(before);
        let cuts_the_end = wanted.ends_with(is_digit) && number_goes_on(wanted, after);
        if !cuts_the_start && !cuts_the_end {
            return true;
        }
    }
    false
}

fn number_starts_in(before: &str) -> bool {
    // In `FT-60` and `50-60` the dash joins two words. Anywhere else it is a minus sign.
    if let Some(rest) = before.strip_suffix(['-', '−']) {
        return !rest.ends_with(|letter: char| letter.is_ascii_alphanumeric());
    }
    before.strip_suffix('.').unwrap_or(before).ends_with(is_digit)
}

/// Zeros after the decimal point change nothing.
fn number_goes_on(wanted: &str, after: &str) -> bool {
    let has_decimals = wanted.trim_end_matches(is_digit).ends_with('.');
    let more_decimals = if has_decimals { Some(after) } else { after.strip_prefix('.') };

    match more_decimals {
        Some(decimals) => decimals.trim_start_matches('0').starts_with(is_digit),
        None => after.starts_with(is_digit),
    }
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}
