//! Finding `Action:` and the other labels, however a model has formatted them.

use regex::{Captures, Regex};
use std::sync::LazyLock;

/// A label starts a line, perhaps as a heading, a list item or in bold. Models also put the two
/// long ones on the line before: an input after the tool's name, an answer after a full stop.
const PATTERN: &str = r"(?imx)
    (?: ^ [\ \t>\#`-]* (?:[*]\ |[0-9]+[.)]\ )? (?:<[a-z_]+>)? (?<bold>[*_]*)
        (?<name> thought | action | observation | action[\ _]?input | final[\ _]?answer )
      | (?: [.!。！]\ * | \ (?<mid_sentence>) ) (?<run_on_bold>[*_]*)
        (?<run_on> (?-i: Action\ Input | Final\ Answer ) ) )
    (?:\ [0-9]+)? (?<closed>[*_]*) \ * [:：]";
static LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(PATTERN).expect("a valid pattern"));

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label {
    Thought,
    Action,
    ActionInput,
    Observation,
    FinalAnswer,
}

pub(crate) struct Found {
    pub label: Label,
    pub start: usize,
    /// Where the text that it labels begins.
    pub end: usize,
    /// The `**` of `**Final Answer: 48**`, which is closed after the text and is not part of it.
    pub open_bold: String,
}

pub(crate) fn first_label(text: &str) -> Option<Found> {
    labels(text).next()
}

pub(crate) fn labels(text: &str) -> impl Iterator<Item = Found> {
    LABEL.captures_iter(text).filter_map(|parts| read_match(&parts, text))
}

/// The text up to the first `Observation:`. It is never empty, since servers refuse that.
pub(crate) fn before_observation(text: &str) -> &str {
    let kept = match labels(text).find(|found| found.label == Label::Observation) {
        Some(found) => text[..found.start].trim(),
        None => text.trim(),
    };
    if kept.is_empty() { "(nothing)" } else { kept }
}

fn read_match(parts: &Captures, text: &str) -> Option<Found> {
    let either = |a, b| parts.name(a).or(parts.name(b)).map_or("", |part| part.as_str());
    let label = match either("name", "run_on").to_lowercase().as_str() {
        "thought" => Label::Thought,
        "action" => Label::Action,
        "observation" => Label::Observation,
        name if name.starts_with("action") => Label::ActionInput,
        _ => Label::FinalAnswer,
    };
    if label == Label::FinalAnswer && parts.name("mid_sentence").is_some() {
        return None;
    }

    // Bold can close before the colon, just after it, or after the labelled text.
    let whole = parts.get_match();
    let mut end = whole.end();
    let mut open_bold = either("bold", "run_on_bold");
    if !parts["closed"].is_empty() {
        open_bold = "";
    } else if text[end..].starts_with(open_bold) {
        end += open_bold.len();
        open_bold = "";
    }
    Some(Found { label, start: whole.start(), end, open_bold: open_bold.to_string() })
}
