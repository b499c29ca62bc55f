//! Lesson 17: mend a reader that is wrong without a word. Check it with `cargo lesson check 17`.

use miniagent::Result;
#[allow(unused_imports)] // only until you use `unescape`
use quick_xml::{Reader, escape::unescape, events::Event};

/// The text of one Word paragraph, as a person sees it on the page.
fn paragraph_text(xml: &str) -> Result<String> {
    let mut reader = Reader::from_str(xml);
    let mut text = String::new();
    // TODO: this takes the text of every tag, even `<w:delText>`, which holds deleted words. Keep
    // only what is between `Event::Start(tag)` and `Event::End(tag)` of a `<w:t>`.
    // TODO: it also drops `&amp;`, which comes as `Event::GeneralRef(name)` with the name `amp`.
    loop {
        match reader.read_event()? {
            Event::Text(piece) => text.push_str(&piece),
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

mod checks;
