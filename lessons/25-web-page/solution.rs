//! Lesson 25's solution.

use comrak::nodes::NodeValue;
use lesson_web_page::{is_file_name, is_web_address};

/// Gets each node of a model's reply, and returns the node to show in its place.
pub fn filter(node: NodeValue) -> NodeValue {
    match node {
        NodeValue::HtmlInline(tag) => NodeValue::Text(tag.into()),
        NodeValue::HtmlBlock(block) => NodeValue::Text(block.literal.into()),
        NodeValue::Image(link) if is_file_name(&link.url) => NodeValue::Image(link),
        // A link loads nothing until the reader clicks it.
        NodeValue::Image(link) | NodeValue::Link(link) => {
            if is_file_name(&link.url) || is_web_address(&link.url) {
                NodeValue::Link(link)
            } else {
                NodeValue::Escaped
            }
        }
        other => other,
    }
}

#[cfg(test)]
mod checks;
