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

/// A run with these properties.
fn run(look: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{look}</w:rPr><w:t>{text}</w:t></w:r>")
}

#[test]
fn a_look_that_changes_the_meaning_is_kept() {
    let wanted = [
        "[Left out: hidden text]",
        "# Terms 条款",
        "Area 10^2 m, dose 5×10^6",
        "Price: $~~100~~80",
        "Fee: 40",
        "Ratio: 1/2",
        "☑ Yes  ☐ No; take 5 µg",
        "| 地区 | Item | Qty |",
        "| North | 绿茶 | 3 |",
        "| North | 红茶 | 2 |",
        "[page header] Contract no. HX-4471",
    ];
    assert_eq!(Desk::new().read("offer.docx"), wanted.join("\n"));
}

#[test]
fn marks_span_several_runs_and_appear_only_where_they_are_needed() {
    let up = "<w:vertAlign w:val='superscript'/>";
    let down = "<w:vertAlign w:val='subscript'/>";
    let cases: [(&[(&str, &str)], &str); 7] = [
        (&[("<w:strike/>", "1"), ("<w:dstrike/>", "00"), ("", "80")], "~~100~~80"),
        (&[("<w:strike w:val='0'/><w:vanish w:val='false'/>", "80")], "80"),
        (&[("<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>", "80")], "80"),
        (&[("", "10"), (up, "-"), (up, "12")], "10^-12"),
        (&[("", "1"), (up, "st"), ("", " H"), (down, "2"), ("", "O")], "1st H2O"),
        (&[("", "101"), (down, "2")], "101_2"),
        (&[("<w:rFonts w:ascii='Symbol'/>", "m"), ("", "g")], "µg"),
    ];
    for (runs, wanted) in cases {
        let runs: String = runs.iter().map(|(look, text)| run(look, text)).collect();
        assert_eq!(read_body(&format!("<w:p>{runs}</w:p>")), wanted);
    }
}

#[test]
fn a_look_can_come_from_a_style_or_from_the_style_that_it_is_based_on() {
    let desk = Desk::new();
    let styles = "<w:style w:styleId='Old'><w:rPr><w:strike/></w:rPr></w:style>\
        <w:style w:styleId='Older'><w:basedOn w:val='Old'/></w:style>\
        <w:style w:styleId='Circle'><w:basedOn w:val='Circle'/></w:style>";
    let body = format!(
        "<w:p>{}{}</w:p><w:p><w:pPr><w:pStyle w:val='Old'/></w:pPr>{}</w:p>",
        run("<w:rStyle w:val='Older'/>", "100"),
        run("<w:rStyle w:val='Circle'/>", "80"),
        run("", "void"),
    );
    desk.zip("a.docx", &[("word/document.xml", &body), ("word/styles.xml", styles)]);
    assert_eq!(desk.read("a.docx"), "~~100~~80\n~~void~~");
}

#[test]
fn an_equation_is_written_on_one_line_or_named_as_not_read() {
    let part =
        |name: &str, text: &str| format!("<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>");
    let fraction = |top, bottom| format!("<m:f>{}{}</m:f>", part("num", top), part("den", bottom));
    for (equation, wanted) in [
        (fraction("a+b", "2c"), "(a+b)/(2c)"),
        (format!("<m:r><m:t>3</m:t></m:r>{}", fraction("1", "2")), "3 1/2"),
        (format!("<m:sSup>{}{}</m:sSup>", part("e", "x"), part("sup", "2")), "x^2"),
        (format!("<m:rad><m:deg/>{}</m:rad>", part("e", "16")), "√16"),
        (format!("<m:d>{}</m:d>", part("e", "1+x")), "(1+x)"),
        (
            format!("<m:m>{}{}</m:m>", part("e", "1"), part("e", "2")),
            "[part of an equation, not read]",
        ),
    ] {
        assert_eq!(read_body(&format!("<w:p><m:oMath>{equation}</m:oMath></w:p>")), wanted);
    }
}

#[test]
fn form_fields_show_their_state_and_an_unknown_symbol_says_so() {
    let tick_box = |state| format!("<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>");
    let list = "<w:ffData><w:ddList><w:result w:val='1'/><w:listEntry w:val='post'/>\
        <w:listEntry w:val='van'/></w:ddList></w:ffData>";
    let ticked = tick_box("<w:default w:val='0'/><w:checked/>");
    let clear = tick_box("<w:default w:val='0'/>");
    let body = format!("<w:p>{ticked}{clear}{list}<w:sym w:font='Webdings' w:char='F021'/></w:p>");
    assert_eq!(read_body(&body), "☑☐van[unknown symbol]");
}

#[test]
fn comments_are_read_and_pictures_and_clause_numbers_are_named_as_left_out() {
    let desk = Desk::new();
    let body = "<w:p><w:pPr><w:numPr><w:numId w:val='7'/></w:numPr></w:pPr><w:t>Pay</w:t>\
        <w:commentReference w:id='0'/><w:drawing><a:blip/></w:drawing></w:p>";
    let numbering = "<w:abstractNum w:abstractNumId='1'><w:lvl w:ilvl='0'>\
        <w:numFmt w:val='decimal'/></w:lvl></w:abstractNum>\
        <w:num w:numId='7'><w:abstractNumId w:val='1'/></w:num>";
    let comments = format!("<w:comment w:id='0'>{}</w:comment>", paragraph("When?"));
    let parts = [
        ("word/document.xml", body),
        ("word/numbering.xml", numbering),
        ("word/comments.xml", &comments),
    ];
    desk.zip("a.docx", &parts);
    let wanted = "[Left out: pictures, charts or diagrams; the automatic numbers of lists and \
        headings]\n- Pay[comment 0]\n[comment 0] When?";
    assert_eq!(desk.read("a.docx"), wanted);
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
    assert_eq!(read_body(body), "[Left out: text that tracked changes deleted]\n30\tdays\nnet");
}

#[test]
fn a_text_box_is_read_once_and_does_not_split_its_paragraph() {
    let inner = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("Box"));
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
        "<w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val='2'/></w:tcPr>{a}{a}</w:tc><w:tc>{b}</w:tc></w:tr>\
        <w:tr><w:tc><w:p/></w:tc></w:tr>\
        <w:tr><w:trPr><w:gridBefore w:val='1'/></w:trPr><w:tc><w:tbl><w:tr><w:tc>{a}</w:tc></w:tr></w:tbl></w:tc>\
        <w:tc>{c}</w:tc></w:tr></w:tbl>"
    );
    assert_eq!(read_body(&body), "| a a |  | b\\|c |\n|  | \\| a \\| | d |");
}

#[test]
fn headings_from_a_chinese_word_and_footnotes_are_read() {
    let desk = Desk::new();
    let body = "<w:p><w:pPr><w:pStyle w:val='2'/><w:numId w:val='1'/></w:pPr><w:t>退货</w:t>\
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
