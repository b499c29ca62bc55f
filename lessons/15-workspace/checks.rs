use super::EditFile;
use miniagent::{Jail, Result, Tool, json};
use std::fs;

const MENU: &str = "Menu\ngreen: sencha\nblack: assam, a strong assam\ngreen: matcha\n";

/// Calls the tool on a file that holds `text`, and returns what the file holds afterwards.
fn edit(text: &str, old: &str, new: &str) -> Result<String> {
    let folder = lesson_kit::tempdir()?;
    let path = folder.path().join("menu");
    fs::write(&path, text)?;

    let tool = EditFile(Jail::new(folder.path())?);
    tool.call(&json!({"path": "menu", "old_text": old, "new_text": new}))?;
    Ok(fs::read_to_string(path)?)
}

#[test]
fn a_quote_that_matches_once_is_replaced() {
    let got = edit("a\nb c\nd", "c", "new").expect("`c` matches once, so the edit should work");
    assert!(got == "a\nb new\nd", "only `c` should change, but the text is {got:?}");
}

#[test]
fn a_quote_that_is_nowhere_or_empty_is_an_error() {
    let got = edit(MENU, "oolong", "new");
    assert!(got.is_err(), "there is no \"oolong\". Return an error, or the model thinks it worked");
    assert!(edit("", "", "new").is_err(), "an empty quote proves nothing. Return an error");
}

#[test]
fn a_quote_in_two_places_is_an_error_that_names_the_lines() {
    let Err(error) = edit(MENU, "green", "new") else {
        panic!("two lines have \"green\". Return an error rather than guess which was meant");
    };
    let error = error.to_string();
    let named = error.contains('2') && error.contains('4');
    assert!(named, "the error should name lines 2 and 4, counting from 1, but it is: {error}");

    let got = edit(MENU, "assam", "new");
    assert!(got.is_err(), "\"assam\" is twice on one line. Count the matches, not the lines");
}

#[test]
fn a_windows_file_keeps_its_line_endings() {
    let got = edit("a\r\nb\r\nc\r\n", "a\nb", "x\ny");
    let got = got.expect("the quote has \\n where the file has \\r\\n, and should still match");
    assert!(got == "x\r\ny\r\nc\r\n", "every line should end in \\r\\n, but the text is {got:?}");
}
