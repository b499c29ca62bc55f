//! From bytes and HTML to what a person would read, in pieces that fit a model's context.

use crate::limit::TOO_SLOW;
use encoding_rs::{Encoding, UTF_8};
use html2text::render::{RichAnnotation, TaggedLine};
use lesson_common::paging::part;
use miniagent::Result;
use regex::bytes::Regex;
use std::io::{self, Read};
use std::time::Instant;
use url::Url;

/// With a heading and the note on how to continue, this stays under the core's cap on a result.
const PIECE: usize = 7000;

/// html2text lays a page out for a terminal. A model needs no wrapping, so ours is very wide.
const WIDTH: usize = 2000;

/// Chromium's own limit on tags within tags.
const MAX_DEPTH: usize = 512;

/// The text, and a note if it is damaged. `label` is the encoding that the server named.
pub fn decode(bytes: &[u8], label: Option<String>) -> (String, String) {
    // Many pages name their encoding only in a tag, such as `<meta charset="gbk">`.
    let tag = r#"(?i-u)<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)"#;
    let found = Regex::new(tag).expect("the pattern is a constant").captures(bytes);
    let in_page = found.and_then(|found| Encoding::for_label(&found[1]));
    let in_header = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    let encoding = in_header.or(in_page.map(Encoding::output_encoding)).unwrap_or(UTF_8);

    let (text, encoding, has_bad_bytes) = encoding.decode(bytes);
    let note = format!("[Each \u{FFFD} stands for bytes that are not {}]\n", encoding.name());
    (text.into_owned(), if has_bad_bytes { note } else { String::new() })
}

/// Drops tags, scripts and styles. A link's whole address follows its text, ready to fetch.
pub fn readable(html: &str, url: &Url, deadline: Instant) -> Result<String> {
    let layout = html2text::config::rich().allow_width_overflow();
    let parsed = layout.parse_html(Timed { rest: html.as_bytes(), deadline });
    let document = parsed.map_err(|_| TOO_SLOW)?;
    check_depth(&document)?;

    let base = base_in(&document.document).and_then(|base| url.join(&base).ok());
    let mut text = String::new();
    for line in layout.render_to_lines(layout.dom_to_render_tree(&document)?, WIDTH)? {
        let line = line_text(&line, base.as_ref().unwrap_or(url));
        // Blank lines and the rules of a table cost tokens and say nothing.
        if !line.chars().all(|c| " ─│┬┴┼├┤└┘┌┐".contains(c)) {
            text += line.trim_end();
            text.push('\n');
        }
    }

    if text.is_empty() {
        return Err("the page has no text. It may need a browser to run its scripts".into());
    }
    Ok(text)
}

/// Laying out cannot be interrupted, and tables within tables make it very slow.
fn check_depth(document: &html2text::RcDom) -> Result<()> {
    let mut level = vec![document.document.clone()];
    for _ in 0..MAX_DEPTH {
        level = level.iter().flat_map(|node| node.children.borrow().clone()).collect();
    }
    if !level.is_empty() {
        return Err("the page nests its tags too deeply to read. Try another".into());
    }
    Ok(())
}

/// With `<base href="…">`, a page says where its links count from.
fn base_in(node: &html2text::Handle) -> Option<String> {
    if let html2text::Element { name, attrs, .. } = &node.data
        && &*name.local == "base"
        && let Some(href) = attrs.borrow().iter().find(|attr| &*attr.name.local == "href")
    {
        return Some(href.value.to_string());
    }
    node.children.borrow().iter().find_map(base_in)
}

fn line_text(line: &TaggedLine<Vec<RichAnnotation>>, base: &Url) -> String {
    let mut text = String::new();
    let mut is_code = false;
    let mut parts = line.tagged_strings().peekable();
    while let Some(part) = parts.next() {
        text += &part.s;
        is_code |= part.tag.iter().any(|tag| matches!(tag, RichAnnotation::Preformat(_)));

        // A link with a bold word in it comes in several parts. The address follows the last.
        let link = link_in(&part.tag);
        if link != parts.peek().and_then(|next| link_in(&next.tag))
            && let Some(Ok(address)) = link.map(|link| base.join(link))
            && matches!(address.scheme(), "http" | "https" | "mailto")
        {
            text += &format!(" ({address})");
        }
    }

    // Spaces matter in code. Elsewhere they only pad the cells of a table.
    if is_code { text } else { text.split_whitespace().collect::<Vec<_>>().join(" ") }
}

/// Where this text links to, unless that is just another place on the same page.
fn link_in(tags: &[RichAnnotation]) -> Option<&str> {
    tags.iter().find_map(|tag| match tag {
        RichAnnotation::Link(address) if !address.starts_with('#') => Some(address.as_str()),
        _ => None,
    })
}

/// Feeds the parser until the deadline. Tags nested many thousands deep would take it minutes.
struct Timed<'a> {
    rest: &'a [u8],
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() > self.deadline {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.rest.read(buffer)
    }
}

/// The piece of `text` that starts `offset` bytes in, and how to get the next.
pub fn page(text: &str, offset: usize) -> Result<String> {
    let total = text.trim_end().len();
    if offset > 0 && offset >= total {
        return Err(format!("the page has only {total} bytes. Use a smaller offset").into());
    }
    Ok(match part(&text[..total], offset, PIECE) {
        (shown, None) => shown.to_string(),
        (shown, Some(next)) => {
            format!("{shown}\n[{} more bytes. For more, use offset={next}]", total - next)
        }
    })
}
