use super::paragraph_text;

fn check(runs: &str, wanted: &str, advice: &str) {
    let text = paragraph_text(&format!("<w:p>{runs}</w:p>"));
    let text = text.unwrap_or_else(|error| panic!("{runs} gave the error \"{error}\": {advice}"));
    assert!(text == wanted, "the page says {wanted:?}, but you read {text:?}: {advice}");
}

#[test]
fn a_word_in_two_runs_is_one_word() {
    let runs =
        "<w:r><w:t xml:space='preserve'>Green </w:t><w:t>te</w:t></w:r><w:r><w:t>a</w:t></w:r>";
    check(runs, "Green tea", "join the pieces as they are, adding and trimming nothing");
}

#[test]
fn deleted_words_are_left_out() {
    let runs = "<w:t>Pay in </w:t><w:delText>60</w:delText><w:t>30 days</w:t>";
    check(runs, "Pay in 30 days", "keep text only while you are inside <w:t>");
}

#[test]
fn an_ampersand_is_kept() {
    check("<w:t>Lemon &amp; ginger</w:t>", "Lemon & ginger", "handle Event::GeneralRef");
}

#[test]
fn every_other_entity_is_kept_too() {
    check("<w:t>&#33590; &lt; 5 kg</w:t>", "茶 < 5 kg", "let `unescape` decode any name");
}

#[test]
fn a_field_code_is_left_out_with_its_entities() {
    let runs = "<w:instrText>HYPERLINK shop?tea=1&amp;box=2</w:instrText><w:t>Order</w:t>";
    check(runs, "Order", "outside <w:t>, skip both text and entities");
}
