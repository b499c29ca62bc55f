//! Finding `Action:` and the other labels, however a model has dressed them.

use regex::Regex;
use std::sync::LazyLock;

/// A label starts a line, perhaps as a heading, a list item or in bold. Models also run the two
/// long ones on from the line before: an input after the tool's name, an answer after a full stop.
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
    /// The `**` of `**Final Answer: 48**`, which is closed after the text and is no part of it.
    pub open_bold: String,
}

pub(crate) fn first_label(text: &str) -> Option<Found> {
    labels(text).next()
}

pub(crate) fn labels(text: &str) -> impl Iterator<Item = Found> {
    LABEL.captures_iter(text).filter_map(|parts| {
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
        let whole = parts.get_match();
        let open_bold = if parts["closed"].is_empty() { either("bold", "run_on_bold") } else { "" };
        let closes_now = text[whole.end()..].starts_with(open_bold);
        let end = whole.end() + if closes_now { open_bold.len() } else { 0 };
        let open_bold = if closes_now { "" } else { open_bold }.to_string();
        Some(Found { label, start: whole.start(), end, open_bold })
    })
}
