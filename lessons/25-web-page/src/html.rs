//! The tags that we write in place of a stranger's: links, images and blocks of code.

use crate::code::render_code;
use comrak::html::{format_document_with_formatter, format_node_default};
use comrak::nodes::{NodeCodeBlock, NodeLink};
use comrak::{Node, Options, options::Plugins};
use regex::Regex;
use std::sync::LazyLock;

/// Makes text safe between tags, and inside an attribute's double quotes.
pub(crate) use html_escape::encode_double_quoted_attribute as escape;

/// An address in running text. It ends before a full stop or a bracket. Chinese, Japanese and
/// Korean text follows an address with no space, so it also ends before any of that.
static BARE_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let letter = r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]]";
    let brackets = format!(r"\({letter}*\)");
    let middle = format!(r"{letter}|[\-.~:/?#@!$&+,;=%]|{brackets}");
    let end = format!("{letter}|[/=]|{brackets}");
    Regex::new(&format!("https?://(?:{middle})*(?:{end})")).expect("a valid pattern")
});

/// Like comrak's `format_html`, which in a debug build panics on a tree that Markdown could not
/// have produced. A filtered tree is often one of those.
pub(crate) fn to_html(root: Node, options: &Options) -> String {
    let mut html = String::new();
    let plugins = Plugins::default();
    format_document_with_formatter(root, options, &mut html, &plugins, format_node_default, ())
        .expect("writing to a String cannot fail");
    html
}

/// Whether a link may lead here. This lists what is allowed: a list of what is forbidden would
/// miss something.
pub fn is_web_address(address: &str) -> bool {
    let address = address.to_lowercase();
    ["https://", "http://", "mailto:"].iter().any(|start| address.starts_with(start))
}

/// Whether this can only name a file in the workspace, and no server.
pub fn is_file_name(address: &str) -> bool {
    !address.is_empty() && !address.contains(':') && !address.starts_with(['/', '\\', '#'])
}

pub(crate) fn is_allowed(address: &str) -> bool {
    is_web_address(address) || is_file_name(address)
}

/// A file's name never becomes an address here. The page puts it in a query, as data.
pub(crate) fn open_link(address: &str) -> String {
    let target = escape(address);
    if is_web_address(address) {
        return format!(r#"<a href="{target}" title="{target}" target="_blank" rel="noreferrer">"#);
    }
    format!(r##"<a href="#" data-file="{target}">"##)
}

/// The words in quotes after an address: `[tea](tea.md "Our menu")`.
pub(crate) fn title(link: &NodeLink) -> String {
    if link.title.is_empty() { String::new() } else { format!(" ({})", escape(&link.title)) }
}

/// Models often give an address with no Markdown around it.
pub(crate) fn with_links(words: &str) -> String {
    let mut html = String::new();
    let mut done = 0;
    for found in BARE_ADDRESS.find_iter(words) {
        let address = found.as_str();
        html += &escape(&words[done..found.start()]);
        html += &format!("{}{}</a>", open_link(address), escape(address));
        done = found.end();
    }
    html + &escape(&words[done..])
}

/// A browser fetches an image without a click, and its address can carry a secret. So an image
/// from a server becomes a link.
pub(crate) fn image(link: &NodeLink, description: &str) -> String {
    let (description, title) = (escape(description), title(link));
    if is_file_name(&link.url) {
        return format!(r#"<img data-file="{}" alt="{description}">{title}"#, escape(&link.url));
    }
    let name = if description.is_empty() { "no description" } else { &description };
    let open = open_link(&link.url);
    format!(r#"<span class="blocked">Image not loaded: {open}{name}</a>{title}</span>"#)
}

pub(crate) fn literal(html: &str) -> String {
    format!(r#"<p class="literal">{html}</p>"#)
}

pub(crate) fn code_block(block: &NodeCodeBlock) -> String {
    let code = render_code(&block.literal, &block.info);
    // Half a diagram, still streaming, would be drawn again for every word.
    if block.info.to_lowercase().starts_with("mermaid") && block.closed {
        // Drawing is slow, so the page asks for the picture separately, and the words don't wait.
        return format!(r#"<div class="undrawn">{code}</div>"#);
    }
    code
}
