//! Lesson 17's solution.

use lesson_documents::xml::Element;
use miniagent::Result;

/// The text of a Word file as a person sees it, with one line for each paragraph that has text.
pub fn read(document: &Element) -> Result<String> {
    let mut lines = Vec::new();
    for paragraph in document.find_all("p") {
        let mut line = String::new();
        for run in paragraph.find_all("r") {
            line += &run_text(run);
        }
        if !line.trim().is_empty() {
            lines.push(line);
        }
    }

    if lines.is_empty() {
        return Err("it has no text, so it may be a scan. Ask for a typed copy".into());
    }
    if document.contains("drawing") {
        lines.push("[Left out: pictures]".to_string());
    }
    Ok(lines.join("\n"))
}

fn run_text(run: &Element) -> String {
    let mut text = String::new();
    for part in run.find_all("t") {
        text += &part.text;
    }

    if run.contains("vanish") {
        String::new()
    } else if run.contains("strike") {
        format!("~~{text}~~")
    } else {
        text
    }
}

#[cfg(test)]
mod checks;
