//! Markdown in, HTML out. The text is a stranger's, so every tag in the output is one of ours.

use crate::html::{code_block, escape, image, open_link, to_html, with_links};
use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options, parse_document};

/// Renders a reply that nobody has checked. HTML in it is shown as text, no image is loaded from
/// an address, and a link leads only to a web page, an email address or a workspace file.
/// A Mermaid block is marked `undrawn`, for [`render_diagram`](crate::render_diagram).
pub fn render_markdown(text: &str) -> String {
    let mut options = options();
    // In a chat, a new line means a new line.
    options.render.hardbreaks = true;
    render(text, &options)
}

/// The same for a Markdown file, where a paragraph is often wrapped over several lines.
pub fn render_document(text: &str) -> String {
    render(text, &options())
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.tasklist = true;
    // Chinese puts no space after `**注意：**`, and plain Markdown needs one there.
    options.extension.cjk_friendly_emphasis = true;
    options
}

fn render(text: &str, options: &Options) -> String {
    // The arena owns the nodes of the tree, so that they can point at each other.
    let arena = Arena::new();
    let root = parse_document(&arena, text.trim_start_matches('\u{feff}'), options);

    // Every node is judged on the tree as it was written. Only then is the tree changed.
    let mut changes = Vec::new();
    for node in root.descendants() {
        if let Some(change) = filter(node) {
            changes.push((node, change));
        }
    }
    for (node, change) in changes {
        apply(&arena, node, change);
    }

    let html = to_html(root, options);
    // The page's style sheet aligns a column by its class.
    html.replace("<th align=", "<th class=").replace("<td align=", "<td class=")
}

/// What takes a node's place. The strings are HTML that we wrote ourselves.
enum Change {
    /// This, instead of the node and all that is inside it.
    Replace(String),
    /// These two, before and after what is inside the node.
    Wrap(String, &'static str),
}

/// The first wall. `None` leaves a node as it is: a heading or a list can do no harm.
fn filter(node: Node) -> Option<Change> {
    let change = match &node.data().value {
        // Models write `<br>` in table cells, where Markdown has no line break.
        NodeValue::HtmlInline(tag) if is_line_break(tag) => Change::Replace("<br />\n".into()),
        NodeValue::HtmlInline(tag) => Change::Replace(escape(tag)),
        NodeValue::HtmlBlock(block) => {
            Change::Replace(format!(r#"<p class="literal">{}</p>"#, escape(&block.literal)))
        }
        NodeValue::Image(link) => Change::Replace(image(&link.url, &text_inside(node))),
        NodeValue::Link(link) => Change::Wrap(open_link(&link.url), "</a>"),
        NodeValue::CodeBlock(block) => Change::Replace(code_block(block)),
        NodeValue::Text(words) if words.contains("://") && !is_in_link(node) => {
            Change::Replace(with_links(words))
        }
        // One `~` is a tone of voice or a range, as in `3~5`. Only `~~` strikes text out.
        NodeValue::Strikethrough(_) if has_one_tilde(node) => Change::Wrap("~".into(), "~"),
        _ => return None,
    };
    Some(change)
}

/// A `Raw` node goes into the output exactly as it is.
fn apply<'a>(arena: &'a Arena<'a>, node: Node<'a>, change: Change) {
    match change {
        Change::Replace(html) => {
            node.data_mut().value = NodeValue::Raw(html);
            while let Some(child) = node.first_child() {
                child.detach();
            }
        }
        Change::Wrap(before, after) => {
            node.data_mut().value = NodeValue::Raw(before);
            node.append(arena.alloc(NodeValue::Raw(after.to_string()).into()));
        }
    }
}

fn is_line_break(tag: &str) -> bool {
    ["<br>", "<br/>", "<br />"].contains(&tag.to_lowercase().as_str())
}

fn is_in_link(node: Node) -> bool {
    node.ancestors().any(|outer| matches!(outer.data().value, NodeValue::Link(_)))
}

/// The tree does not keep the tildes, but it knows the column where each node starts.
fn has_one_tilde(node: Node) -> bool {
    let column = |node: Node| node.data().sourcepos.start.column;
    node.first_child().is_some_and(|child| column(child) == column(node) + 1)
}

/// An image's description, without its formatting.
fn text_inside(node: Node) -> String {
    let mut text = String::new();
    for inner in node.descendants() {
        match &inner.data().value {
            NodeValue::Text(words) => text += words,
            NodeValue::Code(code) => text += &code.literal,
            _ => {}
        }
    }
    text
}
