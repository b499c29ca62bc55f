//! Lesson 17: write a reader that gives what a person sees, and says what is missing.
//! Check it with `cargo lesson check 17`. See it work with `cargo lesson run 17`.

use lesson_documents::xml::Element;
use miniagent::Result;

/// The text of a Word file as a person sees it, with one line for each paragraph that has text.
///
/// `document` holds paragraphs (`p`), a paragraph holds runs (`r`), and a run holds text (`t`).
/// - A run that contains `vanish` is hidden. Leave it out.
/// - A run that contains `strike` is struck out. Write it as `~~text~~`.
/// - If there is a `drawing`, end with a line that says that pictures were left out.
/// - If there is no text at all, return an error which says that the file may be a scan.
pub fn read(document: &Element) -> Result<String> {
    // TODO: this reader never fails, and it is wrong without a warning. Replace it.
    let mut text = String::new();
    for part in document.find_all("t") {
        text += &part.text;
    }
    Ok(text)
}

#[cfg(test)]
mod checks;
