//! What a cell stores, turned into what a person sees.

use crate::document::one_line;
use calamine::{DataRef, ExcelDateTime, Style, XlsxCellFormula};

const SECONDS_A_DAY: f64 = 86_400.0;
/// The day after 9999-12-31, where Excel's calendar ends.
const END_OF_CALENDAR: f64 = 2_958_466.0;

/// On one line, since a line is a row. `from_script` means that no spreadsheet has saved the file.
pub fn cell_text(cell: &XlsxCellFormula, style: Option<&Style>, from_script: bool) -> String {
    // A script cannot calculate a formula. It stores no result, or a 0 to fill the place.
    let has_no_result = match &cell.value {
        DataRef::Empty => true,
        DataRef::Float(number) => from_script && *number == 0.0,
        DataRef::DateTime(time) => from_script && time.as_f64() == 0.0,
        DataRef::String(text) => from_script && (text.is_empty() || text == "0"),
        _ => false,
    };
    if has_no_result && let Some(formula) = &cell.formula {
        return one_line(&format!("={formula} (not calculated)"));
    }

    let text = match &cell.value {
        DataRef::DateTime(time) => date_text(time),
        DataRef::Float(number) => as_shown(*number, style).unwrap_or(number_text(*number)),
        DataRef::Int(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => text.to_string(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::DateTimeIso(text) => text.trim_end_matches("T00:00:00").replace('T', " "),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    };
    one_line(&text)
}

/// The number in its cell's format, such as `7.5%` or `£1,200.00`. `None` if it has no format.
fn as_shown(number: f64, style: Option<&Style>) -> Option<String> {
    let format = style?.number_format.as_ref()?;
    let code = match (format.format_code.as_str(), format.format_id) {
        // These formats take their currency from the computer that opens the file.
        ("General", Some(5..=8)) => "#,##0.00\" in the local currency\"",
        ("General" | "GENERAL" | "@", _) => return None,
        (code, _) => code,
    };
    let shown = ssfmt::format_default(number, code).ok()?;

    // A format can round, or show a loss only by its colour. Sums use the stored number.
    let stored = number_text(number);
    let digits = |text: &str| text.replace(|letter: char| !letter.is_ascii_digit(), "");
    let has_every_digit = digits(&shown).contains(digits(&stored).trim_matches('0'));
    let has_its_sign = number >= 0.0 || shown.contains(['-', '(']);
    if has_every_digit && has_its_sign {
        return Some(shown);
    }
    Some(format!("{shown} (stored as {stored})"))
}

/// Spreadsheets show 15 digits, which hides that 3 * 4.1 is stored as 12.299999999999999.
fn number_text(number: f64) -> String {
    if number.fract() == 0.0 {
        return number.to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}

/// A date is stored as a count of days. Only the cell's format says that it is a date at all.
fn date_text(time: &ExcelDateTime) -> String {
    let days = time.as_f64();
    let seconds = (days.abs() * SECONDS_A_DAY).round() as u64;
    if time.is_duration() || (0.0..1.0).contains(&days) {
        return format!("{}{}", if days < 0.0 { "-" } else { "" }, clock(seconds));
    } else if !(0.0..END_OF_CALENDAR).contains(&days) {
        return number_text(days);
    }
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let text = format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
    text.trim_end_matches(" 00:00:00").to_string()
}

fn clock(seconds: u64) -> String {
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}
