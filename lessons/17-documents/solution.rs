//! Lesson 17's solution.

use miniagent::Result;
use quick_xml::{Reader, escape::unescape, events::Event};

/// The text of one Word paragraph, as a person sees it on the page.
fn paragraph_text(xml: &str) -> Result<String> {
    let mut reader = Reader::from_str(xml);
    let mut text = String::new();
    let mut in_text = false;
    loop {
        match reader.read_event()? {
            Event::Start(tag) if tag.name().as_ref() == "w:t" => in_text = true,
            Event::End(tag) if tag.name().as_ref() == "w:t" => in_text = false,
            Event::Text(piece) if in_text => text.push_str(&piece),
            Event::GeneralRef(name) if in_text => {
                text.push_str(&unescape(&format!("&{};", &*name))?);
            }
            Event::Eof => return Ok(text),
            _ => {}
        }
    }
}

mod checks;
