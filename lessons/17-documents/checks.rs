use super::read;
use lesson_documents::xml::parse;
use miniagent::Result;

const PICTURE: &str = "<p><r><drawing/></r></p>";

fn read_xml(body: &str) -> Result<String> {
    read(&parse(&format!("<body>{body}</body>"))?)
}

fn check(body: &str, wanted: &str, advice: &str) {
    let text = read_xml(body).unwrap_or_else(|error| panic!("{body} gave an error: {error}"));
    assert!(text == wanted, "{body} should read {wanted:?}, not {text:?}: {advice}");
}

#[test]
fn each_paragraph_with_text_is_one_line() {
    let body = "<p><r><t>Green </t><t>te</t></r><r><t>a</t></r></p><p/><p><r><t>4.10</t></r></p>";
    check(body, "Green tea\n4.10", "join a paragraph's text as it is, and skip empty paragraphs");
}

#[test]
fn a_hidden_run_is_left_out() {
    let body = "<p><r><t>Fee: 40</t></r><r><rPr><vanish/></rPr><t>99</t></r></p>";
    check(body, "Fee: 40", "leave out only the run that contains `vanish`");
}

#[test]
fn a_struck_out_run_is_marked() {
    let body = "<p><r><t>$</t></r><r><rPr><strike/></rPr><t>100</t></r><r><t>80</t></r></p>";
    check(body, "$~~100~~80", "put ~~ on both sides of the run that contains `strike`");
}

#[test]
fn the_model_is_told_about_a_picture() {
    let text = read_xml(&format!("{PICTURE}<p><r><t>See above.</t></r></p>"));
    let text = text.expect("a file with a picture and some text is not an error");
    let note = text.strip_prefix("See above.\n").unwrap_or_default().to_lowercase();
    assert!(note.contains("picture"), "end with a line about the pictures. You gave {text:?}");
}

#[test]
fn a_file_with_no_text_is_an_error() {
    for body in [PICTURE, "<p/><p/>"] {
        match read_xml(body) {
            Ok(text) => panic!("{body} has no text, so return an error and not {text:?}"),
            Err(error) => {
                let says_why = error.to_string().to_lowercase().contains("scan");
                assert!(says_why, "say that the file may be a scan. You said: {error}");
            }
        }
    }
}
