use super::insert_after;

const MENU: &str = "Menu\ngreen: sencha\nblack: assam, a strong assam\ngreen: matcha\n";

#[test]
fn the_line_goes_below_its_anchor() {
    let got = insert_after("a\nb\nc\n", "b", "new").expect("one line matches, so this should work");
    assert!(got == "a\nb\nnew\nc\n", "`new` should go below `b`, but the text is {got:?}");
}

#[test]
fn an_anchor_that_is_nowhere_is_an_error() {
    let got = insert_after(MENU, "oolong", "new");
    assert!(got.is_err(), "no line has \"oolong\". Return an error, or the model thinks it worked");
}

#[test]
fn an_anchor_on_two_lines_is_an_error_that_names_them() {
    let Err(error) = insert_after(MENU, "green", "new") else {
        panic!("two lines have \"green\". Return an error rather than guess which was meant");
    };
    let error = error.to_string();
    let named = error.contains('2') && error.contains('4');
    assert!(named, "the error should name lines 2 and 4, counting from 1, but it is: {error}");
}

#[test]
fn an_anchor_twice_on_one_line_is_not_ambiguous() {
    let got = insert_after(MENU, "assam", "new");
    assert!(got.is_ok(), "only one line has \"assam\". Count the lines, not the matches");
}

#[test]
fn a_windows_file_keeps_its_line_endings() {
    let got = insert_after("a\r\nb\r\n", "a", "new").expect("one line matches");
    assert!(got == "a\r\nnew\r\nb\r\n", "every line should end in \\r\\n, but the text is {got:?}");
}
