//! What Word does not store as ordinary letters: symbols, tick boxes and equations.

use super::styles::is_on;
use crate::xml::Element;

/// Symbol fonts put their own pictures in the places of letters: an `m` in Symbol is `µ`.
pub fn in_font(text: &str, font: &str) -> String {
    if font != "Symbol" && !font.starts_with("Wingdings") && font != "Webdings" {
        return text.to_string();
    }
    let mut signs = String::new();
    for letter in text.chars() {
        match letter {
            '!'..='~' | '\u{F020}'..='\u{F0FF}' => signs += &symbol(letter as u32, font),
            _ => signs.push(letter),
        }
    }
    signs
}

pub fn symbol_element(element: &Element) -> String {
    let code = u32::from_str_radix(element.attribute("char"), 16).unwrap_or(0);
    symbol(code, element.attribute("font"))
}

fn symbol(code: u32, font: &str) -> String {
    // Word adds 0xF000 to most of these codes.
    let sign = match (font, code as u8) {
        ("Symbol", byte) => pdfboss_encoding::symbol(byte),
        ("Wingdings", 0xFE) | ("Wingdings 2", 0x52) => Some('☑'),
        ("Wingdings", 0xFD | 0x78) | ("Wingdings 2", 0x53 | 0x54) => Some('☒'),
        ("Wingdings", 0xA8 | 0x6F..=0x72) | ("Wingdings 2", 0xA3 | 0x2A) => Some('☐'),
        ("Wingdings", 0xFC) | ("Wingdings 2", 0x50) => Some('✓'),
        ("Wingdings", 0xFB) | ("Wingdings 2", 0x4F) => Some('✗'),
        ("Wingdings", 0xE0 | 0xE8) => Some('→'),
        _ if code > 0xFF && code < 0xF000 => char::from_u32(code),
        _ => None,
    };
    sign.map_or("[unknown symbol]".to_string(), String::from)
}

/// A form's tick box, or the chosen entry of its list. Its text fields are ordinary runs.
pub fn form_field(field: &Element) -> String {
    if let Some(tick_box) = field.child("checkBox") {
        let name = if tick_box.contains("checked") { "checked" } else { "default" };
        return if is_on(&[tick_box], name) { "☑" } else { "☐" }.to_string();
    }
    let chosen = field.setting("result").or(field.setting("default"));
    let chosen: usize = chosen.unwrap_or_default().parse().unwrap_or(0);
    let entries = field.find_all("listEntry");
    entries.get(chosen).map_or("", |entry| entry.attribute("val")).to_string()
}

/// Adds an equation to `text` on one line, as one would type it: `(a+b)/2`.
pub fn equation(element: &Element, text: &mut String) {
    let mut after_run = true;
    for child in &element.children {
        let part = |name: &str| child.child(name).map_or(String::new(), grouped);
        let written = match child.name.as_str() {
            "r" => child.find_all("t").iter().map(|part| part.text.as_str()).collect(),
            "f" => format!("{}/{}", part("num"), part("den")),
            "sSup" => format!("{}^{}", part("e"), part("sup")),
            "sSub" => format!("{}_{}", part("e"), part("sub")),
            "sSubSup" => format!("{}_{}^{}", part("e"), part("sub"), part("sup")),
            "rad" if part("deg").is_empty() => format!("√{}", part("e")),
            "rad" => format!("{}^(1/{})", part("e"), part("deg")),
            "func" => format!("{} {}", part("fName"), part("e")),
            "d" => brackets(child),
            _ if child.name == "del" || !child.contains("t") => continue,
            _ => "[part of an equation, not read]".to_string(),
        };

        // A space keeps 3 and 1/2 from reading as 31/2.
        let both_runs = after_run && child.name == "r";
        let touches = text.ends_with(char::is_alphanumeric);
        if !both_runs && touches && written.starts_with(char::is_alphanumeric) {
            *text += " ";
        }
        after_run = child.name == "r";
        *text += &written;
    }
}

/// A part of an equation, in brackets unless it is one number or one name.
fn grouped(element: &Element) -> String {
    let mut text = String::new();
    equation(element, &mut text);
    let is_number = text.chars().all(|letter| letter.is_numeric() || letter == '.');
    let is_name = text.chars().count() == 1 || element.name == "fName";
    if is_number || is_name { text } else { format!("({text})") }
}

fn brackets(element: &Element) -> String {
    let sign =
        |name, usual| element.child("dPr").and_then(|own| own.setting(name)).unwrap_or(usual);
    let mut items = Vec::new();
    for item in element.find_all("e") {
        let mut text = String::new();
        equation(item, &mut text);
        items.push(text);
    }
    format!("{}{}{}", sign("begChr", "("), items.join(sign("sepChr", "|")), sign("endChr", ")"))
}
