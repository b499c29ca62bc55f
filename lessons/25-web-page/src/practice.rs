//! For the exercise: a renderer with no protection of its own.

use crate::html::to_html;
use comrak::nodes::NodeValue;
use comrak::{Arena, Options, parse_document};

/// Passes each node of `text` through `filter`, and renders whatever comes back, HTML included.
/// The result is only as safe as the filter.
pub fn render_through(text: &str, filter: fn(NodeValue) -> NodeValue) -> String {
    let mut options = Options::default();
    options.render.r#unsafe = true;

    let arena = Arena::new();
    let root = parse_document(&arena, text, &options);
    for node in root.descendants() {
        let filtered = filter(node.data().value.clone());
        node.data_mut().value = filtered;
    }
    to_html(root, &options)
}
