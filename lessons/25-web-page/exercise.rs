//! Lesson 25: keep HTML and remote images out of the page. Check it with `cargo lesson check 25`.

use comrak::nodes::NodeValue;
#[allow(unused_imports)]
use lesson_web_page::{is_file_name, is_web_address};

/// Gets each node of a model's reply, and returns the node to show in its place.
///
/// - HTML, within a line or as a block, becomes `Text`. The reader sees it, and it does not run.
/// - An `Image` of a workspace file stays. One with a web address becomes a `Link`.
/// - A `Link` to a workspace file or a web address stays.
/// - Any other image or link becomes `NodeValue::Escaped`, which shows only the words inside it.
/// - Everything else stays.
pub fn filter(node: NodeValue) -> NodeValue {
    // TODO: this lets everything through. `match` on the node.
    node
}

#[cfg(test)]
mod checks;
