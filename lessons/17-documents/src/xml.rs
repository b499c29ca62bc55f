//! XML as a tree. Names lose their prefix, so `<w:p>` has the name `p`.

use miniagent::Result;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape::unescape};

/// Real files nest a few dozen tags deep.
const MAX_DEPTH: usize = 500;
/// A page of a Word file has about a thousand elements.
const MAX_ELEMENTS: usize = 5_000_000;

/// A tag and all that is inside it.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Element {
    pub name: String,
    /// The text directly inside it, with `&amp;` and the like decoded.
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// An attribute's value, or `""`.
    pub fn attribute(&self, name: &str) -> &str {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map_or("", |(_, value)| value)
    }

    /// The first element with this name that is directly inside this one.
    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The elements with this name at any depth, in order. It does not look inside a match.
    pub fn find_all(&self, name: &str) -> Vec<&Element> {
        let mut found = Vec::new();
        for child in &self.children {
            if child.name == name {
                found.push(child);
            } else {
                found.extend(child.find_all(name));
            }
        }
        found
    }

    /// Whether an element with this name is inside this one, at any depth.
    pub fn contains(&self, name: &str) -> bool {
        self.children.iter().any(|child| child.name == name || child.contains(name))
    }

    /// Office writes a setting as `<name val="…"/>`. This is the `val` of the first such element.
    pub fn setting(&self, name: &str) -> Option<&str> {
        Some(self.find_all(name).first()?.attribute("val"))
    }
}

/// Returns an element with no name, which holds the whole of `xml`.
pub fn parse(xml: &str) -> Result<Element> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true; // `<br/>` comes as a start and an end

    let mut current = Element::default();
    let mut parents = Vec::new();
    let mut count = 0;
    loop {
        match reader.read_event()? {
            Event::Start(_) if parents.len() >= MAX_DEPTH || count >= MAX_ELEMENTS => {
                return Err("its tags are too many, or nest too deep".into());
            }
            Event::Start(tag) => {
                count += 1;
                parents.push(current);
                current = element(&tag);
            }
            Event::End(_) => {
                let mut parent = parents.pop().ok_or("a tag ends that never started")?;
                parent.children.push(current);
                current = parent;
            }
            Event::Text(text) => current.text += &text,
            Event::CData(text) => current.text += &text,
            Event::GeneralRef(name) => current.text += &unescape(&format!("&{};", &*name))?,
            Event::Eof if parents.is_empty() => return Ok(current),
            Event::Eof => return Err("its text ends too early".into()),
            _ => {}
        }
    }
}

pub(crate) fn element(tag: &BytesStart) -> Element {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().flatten() {
        let value = unescape(&attribute.value).unwrap_or_default().to_string();
        attributes.push((attribute.key.local_name().as_ref().to_string(), value));
    }
    Element { name: tag.local_name().as_ref().to_string(), attributes, ..Element::default() }
}
