//! How a paragraph or a run looks. The look is set directly, or comes from a named style.

use crate::xml::Element;
use std::collections::{HashMap, HashSet};

/// A style can be based on another. In a damaged file, the chain can be a circle.
const MAX_CHAIN: usize = 20;

pub struct Styles<'a> {
    by_id: HashMap<&'a str, &'a Element>,
    /// The id and level of each list that has numbers and not bullets.
    numbered: HashSet<(&'a str, &'a str)>,
}

impl<'a> Styles<'a> {
    pub fn new(styles: &'a Element, numbering: &'a Element) -> Styles<'a> {
        let mut by_id = HashMap::new();
        for style in styles.find_all("style") {
            by_id.insert(style.attribute("styleId"), style);
        }

        let mut patterns = HashMap::new();
        for pattern in numbering.find_all("abstractNum") {
            patterns.insert(pattern.attribute("abstractNumId"), pattern);
        }
        let mut numbered = HashSet::new();
        for list in numbering.find_all("num") {
            let pattern_id = list.setting("abstractNumId").unwrap_or_default();
            let Some(pattern) = patterns.get(pattern_id) else { continue };
            for level in pattern.find_all("lvl") {
                if !matches!(level.setting("numFmt"), Some("bullet" | "none")) {
                    numbered.insert((list.attribute("numId"), level.attribute("ilvl")));
                }
            }
        }
        Styles { by_id, numbered }
    }

    /// The elements that decide the look of a paragraph (`kind` is `p`) or a run (`r`): first its
    /// own properties, and then its styles.
    pub fn layers<'b>(&self, element: &'b Element, kind: &str) -> Vec<&'b Element>
    where
        'a: 'b,
    {
        let Some(own) = element.child(&format!("{kind}Pr")) else { return Vec::new() };
        let mut layers = vec![own];
        let mut next_id = own.child(&format!("{kind}Style")).map(|style| style.attribute("val"));
        while let Some(style) = next_id.and_then(|id| self.by_id.get(id))
            && layers.len() < MAX_CHAIN
        {
            layers.push(style);
            next_id = style.setting("basedOn");
        }
        layers
    }

    pub fn is_numbered(&self, paragraph: &[&Element]) -> bool {
        let list = setting(paragraph, "numId").unwrap_or_default();
        let level = setting(paragraph, "ilvl").unwrap_or("0");
        self.numbered.contains(&(list, level))
    }
}

/// The element called `name` in the first layer that has one.
pub fn property<'a>(layers: &[&'a Element], name: &str) -> Option<&'a Element> {
    for layer in layers {
        // A tracked change keeps the old look in an element whose name ends like this.
        for child in layer.children.iter().filter(|child| !child.name.ends_with("Change")) {
            if child.name == name {
                return Some(child);
            } else if let Some(found) = property(&[child], name) {
                return Some(found);
            }
        }
    }
    None
}

pub fn setting<'a>(layers: &[&'a Element], name: &str) -> Option<&'a str> {
    Some(property(layers, name)?.attribute("val"))
}

/// `<strike/>` switches a look on, and `<strike val="0"/>` switches it off again.
pub fn is_on(layers: &[&Element], name: &str) -> bool {
    !matches!(setting(layers, name), None | Some("0" | "false" | "off"))
}

/// The Markdown that starts a paragraph, such as `## `.
pub fn mark(paragraph: &[&Element]) -> String {
    // A heading style's id depends on the language of the Word that saved it. Its name does not.
    let name = setting(paragraph, "name").unwrap_or_default().to_lowercase();
    let in_list = name.starts_with("list bullet") || name.starts_with("list number");
    match name.strip_prefix("heading ").map(str::parse) {
        Some(Ok(level @ 1..=9)) => "#".repeat(level.min(6)) + " ",
        _ if name == "title" => "# ".to_string(),
        _ if in_list || is_on(paragraph, "numId") => "- ".to_string(),
        _ => String::new(),
    }
}
