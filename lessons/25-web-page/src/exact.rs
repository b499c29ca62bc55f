//! Markdown takes some characters for its own marks, and drops others. This finds the places where
//! that would change what the model said.

use comrak::nodes::{LineColumn, NodeValue};
use comrak::{Arena, Node, Options, parse_document};
use miniagent::tools::files::read::plain_line_ends;
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// The text that a tree was made from. Each node knows its lines and columns in it.
pub(crate) struct Source {
    pub text: String,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(text: &str, options: &Options) -> Source {
        let text = plain_line_ends(text.trim_start_matches('\u{feff}'));
        let text = escape_pipes_in_code(&text, options);
        let mut line_starts = vec![0];
        line_starts.extend(text.match_indices('\n').map(|(index, _)| index + 1));
        Source { text, line_starts }
    }

    /// The text before a node, the node as it was written, and the text after it.
    pub fn split(&self, node: Node) -> Option<(&str, &str, &str)> {
        let offset =
            |at: LineColumn| Some(self.line_starts.get(at.line.checked_sub(1)?)? + at.column);
        let place = node.data().sourcepos;
        let (upto_end, after) = self.text.split_at_checked(offset(place.end)?)?;
        let (before, written) = upto_end.split_at_checked(offset(place.start)?.checked_sub(1)?)?;
        Some((before, written, after))
    }

    /// Whether rendering this node would lose characters that were not meant as Markdown.
    pub fn is_misread(&self, node: Node) -> bool {
        let (before, written, _) = self.split(node).unwrap_or_default();
        let previous = before.chars().last().unwrap_or(' ');
        let in_word = previous.is_ascii_alphanumeric() || ")]/.".contains(previous);
        match &node.data().value {
            // `2*3*4`, `*.rs` and `COUNT(*)`.
            NodeValue::Emph(_) => !" \t\n*_|(".contains(previous) || starts_with_sign(written),
            // `2**3**4` and `__init__`.
            NodeValue::Strong(_) => in_word || starts_with_sign(written),
            // One `~` is a tone of voice or a range, as in `3~5`.
            NodeValue::Strikethrough(_) => !written.starts_with("~~"),
            // `handlers[0](event)`, and the footnote `[^1]`.
            NodeValue::Link(link) => {
                in_word && !link.url.contains(':') || written.starts_with("[^")
            }
            // `&lt;`, which would become `<`.
            NodeValue::Text(_) => written.contains('&'),
            _ => false,
        }
    }

    /// What a table's row has beyond the columns of its header.
    pub fn extra_cells(&self, cell: Node) -> Option<&str> {
        let (_, _, after) = self.split(cell)?;
        let rest = after.lines().next()?.trim_matches(['|', ' ', '\t']);
        (cell.next_sibling().is_none() && !rest.is_empty()).then_some(rest)
    }
}

fn starts_with_sign(written: &str) -> bool {
    ["*.", "*/", "*)", "*,", "**/", "__"].iter().any(|start| written.starts_with(start))
}

static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new("`+[^`]+`+").expect("a valid pattern"));

/// In a table, `|` ends a cell even inside code, unless a backslash comes before it.
fn escape_pipes_in_code(text: &str, options: &Options) -> String {
    let mut lines: Vec<String> = text.split('\n').map(String::from).collect();
    let escape = |code: &Captures| code[0].replace(r"\|", "|").replace('|', r"\|");
    for node in parse_document(&Arena::new(), text, options).descendants() {
        if matches!(node.data().value, NodeValue::TableRow(_)) {
            let line = &mut lines[node.data().sourcepos.start.line - 1];
            *line = CODE.replace_all(line, escape).into_owned();
        }
    }
    lines.join("\n")
}
