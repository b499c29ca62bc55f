//! Markdown in, HTML out. The text is a stranger's, so every tag in the output is one of ours.

use crate::render_code;
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use pulldown_cmark::{TextMergeWithOffset, html};
use regex::Regex;
use std::sync::LazyLock;

/// An address in running text. It ends before any full stop, bracket or Chinese punctuation.
static BARE_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"https?://(?:[\w\-.~:/?#@!$&+,;=%]|\(\w*\))*(?:[\w/=]|\(\w*\))")
        .expect("a valid pattern")
});

/// Renders Markdown that nobody has vetted. HTML in it is shown as text, no image is loaded from
/// an address, and a link leads only to a web page, an email address or a workspace file.
/// A Mermaid block is marked `undrawn`, for [`render_diagram`](crate::render_diagram).
pub fn render_markdown(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut parser = TextMergeWithOffset::new(Parser::new_ext(text, options).into_offset_iter());
    let mut in_link = false;
    let mut safe = Vec::new();
    while let Some((event, range)) = parser.next() {
        match event {
            Event::Start(Tag::Link { .. }) => in_link = true,
            Event::End(TagEnd::Link) => in_link = false,
            _ => {}
        }
        let rest = &mut parser.by_ref().map(|(event, _)| event);
        safe.push(match event {
            // Models write `<br>` in table cells, where Markdown has no line break.
            Event::InlineHtml(tag) if is_line_break(&tag) => Event::HardBreak,
            Event::Html(tag) | Event::InlineHtml(tag) => Event::Text(tag),
            Event::Start(Tag::HtmlBlock) => ours("<p class=\"literal\">"),
            Event::End(TagEnd::HtmlBlock) => ours("</p>"),
            Event::Start(Tag::Image { dest_url, .. }) => ours(&image(&dest_url, &inner_text(rest))),
            Event::Start(Tag::Link { link_type: LinkType::Email, dest_url, .. }) => {
                ours(&open_link(&format!("mailto:{dest_url}")))
            }
            Event::Start(Tag::Link { dest_url, .. }) => ours(&open_link(&dest_url)),
            Event::Start(Tag::CodeBlock(kind)) => {
                ours(&block(&kind, &inner_text(rest), &text[range]))
            }
            Event::Text(words) if !in_link => ours(&with_links(&words)),
            other => other,
        });
    }
    let mut output = String::new();
    html::push_html(&mut output, safe.into_iter());
    // The page's policy forbids `style`, so a column's alignment becomes a class.
    output
        .replace("<th style=\"text-align: ", "<th class=\"")
        .replace("<td style=\"text-align: ", "<td class=\"")
}

/// Makes text safe between tags, and inside an attribute's double quotes.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// HTML that we wrote ourselves, which goes out as it is.
fn ours(html: &str) -> Event<'static> {
    Event::InlineHtml(html.to_string().into())
}

fn is_line_break(tag: &str) -> bool {
    ["<br>", "<br/>", "<br />"].contains(&tag.to_lowercase().as_str())
}

/// Takes the events up to the end of the element that has just started, and keeps their text.
fn inner_text<'a>(events: &mut impl Iterator<Item = Event<'a>>) -> String {
    let mut text = String::new();
    let mut depth = 0;
    for event in events {
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) if depth == 0 => break,
            Event::End(_) => depth -= 1,
            Event::Text(piece) | Event::Code(piece) => text += &piece,
            _ => {}
        }
    }
    text
}

/// A list of what is allowed. A list of what is forbidden would miss one.
fn is_web_address(address: &str) -> bool {
    let address = address.to_lowercase();
    ["https://", "http://", "mailto:"].iter().any(|start| address.starts_with(start))
}

fn is_file_name(address: &str) -> bool {
    !address.is_empty() && !address.contains(':') && !address.starts_with(['/', '\\', '#'])
}

/// A file's name never becomes an address here. The page puts it in a query, as data.
fn open_link(address: &str) -> String {
    let target = escape(address);
    if is_web_address(address) {
        format!(r#"<a href="{target}" title="{target}" target="_blank" rel="noreferrer">"#)
    } else if is_file_name(address) {
        format!(r##"<a href="#" data-file="{target}">"##)
    } else {
        "<a>".to_string()
    }
}

/// Models often give an address with no Markdown around it.
fn with_links(words: &str) -> String {
    let (mut html, mut done) = (String::new(), 0);
    for found in BARE_ADDRESS.find_iter(words) {
        let (before, address) = (escape(&words[done..found.start()]), found.as_str());
        html += &format!("{before}{}{}</a>", open_link(address), escape(address));
        done = found.end();
    }
    html + &escape(&words[done..])
}

/// A browser fetches an image unasked, and its address can carry a secret. So it becomes a link.
fn image(address: &str, description: &str) -> String {
    let description = escape(description);
    if is_file_name(address) {
        return format!(r#"<img data-file="{}" alt="{description}">"#, escape(address));
    }
    let name = if description.is_empty() { "no description" } else { &description };
    format!(r#"<span class="blocked">Image not loaded: {}{name}</a></span>"#, open_link(address))
}

/// `source` is the block with its fences.
fn block(kind: &CodeBlockKind, text: &str, source: &str) -> String {
    let language = match kind {
        CodeBlockKind::Fenced(info) => info.split([' ', ',']).next().unwrap_or_default(),
        CodeBlockKind::Indented => "",
    };
    // Half a diagram, still streaming, would be drawn again for every word.
    let finished = source.trim_end().ends_with("```") || source.trim_end().ends_with("~~~");
    let code = render_code(text, language);
    if language.eq_ignore_ascii_case("mermaid") && finished {
        // Drawing is slow, so the page asks for the picture separately, and the words don't wait.
        return format!(r#"<div class="undrawn">{code}</div>"#);
    }
    code
}
