//! Markdown in, HTML out. The text is a stranger's, so every tag in the output is one of ours.

use crate::exact::Source;
use crate::html::{
    code_block, escape, image, is_allowed, literal, open_link, title, to_html, with_links,
};
use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node, Options, parse_document};

/// Renders a reply that nobody has checked. HTML in it is shown as text, no image is loaded from
/// an address, and a link leads only to a web page, an email address or a workspace file.
/// A Mermaid block is marked `undrawn`, for [`render_diagram`](crate::render_diagram).
pub fn render_markdown(text: &str) -> String {
    let mut options = options();
    // In a chat, a new line means a new line.
    options.render.hardbreaks = true;
    // And a line that is only `=` belongs to a formula. It does not underline a heading.
    options.parse.ignore_setext = true;
    render(text, &options)
}

/// The same for a Markdown file, where a paragraph is often wrapped over several lines.
pub fn render_document(text: &str) -> String {
    render(text, &options())
}

/// How many lines come before the last block, which may go on in the next part of a long file.
pub(crate) fn lines_before_last_block(text: &str) -> usize {
    let arena = Arena::new();
    let last = parse_document(&arena, text, &options()).last_child();
    last.map_or(0, |block| block.data().sourcepos.start.line - 1)
}

fn options() -> Options<'static> {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.tasklist = true;
    options.render.tasklist_classes = true;
    // Chinese puts no space after `**注意：**`, and plain Markdown needs one there.
    options.extension.cjk_friendly_emphasis = true;
    options.parse.escaped_char_spans = true;
    options.parse.leave_link_reference_definitions = true;
    options
}

fn render(markdown: &str, options: &Options) -> String {
    // The arena owns the nodes of the tree, so that they can point at each other.
    let arena = Arena::new();
    let source = Source::new(markdown, options);
    let root = parse_document(&arena, &source.text, options);

    // Every node is judged on the tree as it was written. Only then is the tree changed.
    let mut changes = Vec::new();
    let mut waiting = vec![root];
    while let Some(node) = waiting.pop() {
        let change = filter(node, &source);
        if !matches!(change, Some(Change::Replace(_))) {
            waiting.extend(node.children());
        }
        changes.extend(change.map(|change| (node, change)));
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
    Wrap(String, String),
    /// The node as it is, and then this.
    Add(String),
}

/// The first wall. `None` leaves a node as it is: a heading or a list can do no harm.
fn filter(node: Node, source: &Source) -> Option<Change> {
    let as_written = || Some(text(node, source.split(node)?.1));
    let change = match &node.data().value {
        _ if source.is_misread(node) => Change::Replace(as_written()?),
        // Models write `<br>` in table cells, where Markdown has no line break.
        NodeValue::HtmlInline(tag) if is_line_break(tag) => Change::Replace("<br />\n".into()),
        NodeValue::HtmlInline(tag) => Change::Replace(escape(tag).into()),
        NodeValue::HtmlBlock(block) => Change::Replace(literal(&escape(&block.literal))),
        NodeValue::Image(link) | NodeValue::Link(link) if !is_allowed(&link.url) => {
            Change::Replace(as_written()?)
        }
        NodeValue::Image(link) => Change::Replace(image(link, &node.collect_text())),
        NodeValue::Link(link) => Change::Wrap(open_link(&link.url), format!("</a>{}", title(link))),
        NodeValue::CodeBlock(block) => Change::Replace(code_block(block)),
        NodeValue::Text(words) => Change::Replace(text(node, words)),
        // Left to itself, Markdown would drop backslashes, footnotes, cells and a list's numbers.
        NodeValue::Escaped => Change::Wrap("\\".into(), String::new()),
        NodeValue::LinkReferenceDefinition(_) => Change::Replace(literal(&as_written()?)),
        NodeValue::LineBreak if as_written()?.contains('\\') => {
            Change::Replace("\\<br />\n".into())
        }
        NodeValue::TableCell => {
            Change::Add(format!("<td>{}</td>", escape(source.extra_cells(node)?)))
        }
        NodeValue::Item(item) if item.list_type == ListType::Ordered => {
            Change::Wrap(format!(r#"<li value="{}">"#, item.start), "</li>".into())
        }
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
            node.append(arena.alloc(NodeValue::Raw(after).into()));
        }
        Change::Add(html) => node.insert_after(arena.alloc(NodeValue::Raw(html).into())),
    }
}

fn is_line_break(tag: &str) -> bool {
    ["<br>", "<br/>", "<br />"].contains(&tag.to_lowercase().as_str())
}

/// An address in the words becomes a link, unless it is inside one.
fn text(node: Node, words: &str) -> String {
    let is_link = |outer: Node| matches!(outer.data().value, NodeValue::Link(_));
    let needs_links = words.contains("://") && !node.ancestors().skip(1).any(is_link);
    if needs_links { with_links(words) } else { escape(words).into() }
}
