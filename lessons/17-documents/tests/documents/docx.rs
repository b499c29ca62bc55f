use crate::{Desk, assert_error};
use miniagent::json;

fn paragraph(text: &str) -> String {
    format!("<w:p><w:r><w:t>{text}</w:t></w:r></w:p>")
}

fn read_body(body: &str) -> String {
    let desk = Desk::new();
    desk.zip("a.docx", &[("word/document.xml", &format!("<w:body>{body}</w:body>"))]);
    desk.read("a.docx")
}

#[test]
fn paragraphs_and_tables_come_in_order() {
    let wanted = [
        "# Supply terms",
        "Fern Tea pays postage & packing on orders < 5 kg.",
        "| Tea | Origin | Days to deliver |",
        "| Lemon & ginger |  | 3 |",
        "| 龙井绿茶 | 杭州 | 14 |",
        "## Returns",
        "- Damp tea goes back within 30 days.",
        "发票随货寄出，退货须附发票。",
    ];
    assert_eq!(Desk::new().read("terms.docx"), wanted.join("\n"));
}

#[test]
fn entities_are_decoded_once() {
    assert_eq!(read_body(&paragraph("&#33590;&#x53F6; &amp;lt; &quot;")), "茶叶 &lt; \"");
}

#[test]
fn only_what_is_on_the_page_is_read() {
    let body = "<w:p><w:pPr><w:tabs><w:tab w:pos='9'/></w:tabs><w:rPr><w:del/></w:rPr></w:pPr>\
        <w:del><w:r><w:delText>60</w:delText><w:br/></w:r></w:del>\
        <w:ins><w:r><w:t>30</w:t></w:r></w:ins><w:moveFrom><w:t>moved</w:t></w:moveFrom>\
        <w:r><w:instrText>PAGE</w:instrText><w:tab/><w:t>days</w:t><w:br/>\
        <w:t>net</w:t></w:r></w:p>";
    assert_eq!(read_body(body), "30\tdays\nnet");
}

#[test]
fn a_text_box_is_read_once_and_does_not_split_its_paragraph() {
    let inner = paragraph("Box");
    let body = format!(
        "<w:p><w:t>Jas</w:t><mc:Choice>{inner}</mc:Choice><mc:Fallback>{inner}</mc:Fallback>\
        <w:t>mine</w:t></w:p>"
    );
    assert_eq!(read_body(&body), "Box\nJasmine");
}

#[test]
fn merged_cells_and_inner_tables_do_not_shift_the_columns() {
    let [a, b, c] = ["a", "b|c", "d"].map(paragraph);
    let body = format!(
        "<w:tbl><w:tr><w:tc><w:gridSpan w:val='2'/>{a}{a}</w:tc><w:tc>{b}</w:tc></w:tr>\
        <w:tr><w:tc><w:p/></w:tc></w:tr>\
        <w:tr><w:gridBefore w:val='1'/><w:tc><w:tbl><w:tr><w:tc>{a}</w:tc></w:tr></w:tbl></w:tc>\
        <w:tc>{c}</w:tc></w:tr></w:tbl>"
    );
    assert_eq!(read_body(&body), "| a a |  | b\\|c |\n|  | \\| a \\| | d |");
}

#[test]
fn headings_from_a_chinese_word_and_footnotes_are_read() {
    let desk = Desk::new();
    let body = "<w:p><w:pStyle w:val='2'/><w:numId w:val='1'/><w:t>退货</w:t>\
        <w:footnoteReference w:id='4'/></w:p>";
    let styles = "<w:style w:styleId='2'><w:name w:val='heading 2'/></w:style>";
    let notes = format!("<w:footnote w:id='4'>{}</w:footnote>", paragraph("Unopened only."));
    let parts =
        [("word/document.xml", body), ("word/styles.xml", styles), ("word/footnotes.xml", &notes)];
    desk.zip("a.docx", &parts);
    assert_eq!(desk.read("a.docx"), "## 退货[footnote 4]\n[footnote 4] Unopened only.");
}

#[test]
fn broken_or_empty_xml_is_an_error_and_never_half_a_text() {
    assert_error(&read_body("<w:p><w:drawing/></w:p>"), "no text");
    assert_error(&read_body(&(paragraph("tea") + "<w:p>")), "damaged");
    assert_error(&read_body(&"<w:tr>".repeat(1000)), "nest too deep");
}

#[test]
fn following_the_notes_gives_every_character_once() {
    let desk = Desk::new();
    let mut texts: Vec<String> =
        (0..600).map(|number| format!("Clause {number} of ours")).collect();
    texts[300] = "绿茶".repeat(4000);
    let body: String = texts.iter().map(|text| paragraph(text)).collect();
    desk.zip("a.docx", &[("word/document.xml", &body)]);
    let results = desk.read_to_the_end("read_docx", json!({"path": "a.docx"}));
    assert_eq!(results.concat().replace(['\n', '…'], ""), texts.concat());
    assert_error(&desk.call("read_docx", json!({"path": "a.docx", "offset": 601})), "last is 600");
}
