use crate::{Desk, assert_error};
use lesson_documents::text_of;
use miniagent::json;
use pdf_extract::{Document, Object, ObjectId, Stream, dictionary};

/// A PDF with these drawing orders, one for each page, and the id of the pages' parent.
fn build(orders: &[String]) -> (Document, ObjectId) {
    let mut file = Document::with_version("1.5");
    let parent = file.new_object_id();
    let mut pages = Vec::new();
    for orders in orders {
        let contents = file.add_object(Stream::new(dictionary! {}, orders.clone().into_bytes()));
        let page = dictionary! {"Type" => "Page", "Parent" => parent, "Contents" => contents};
        pages.push(Object::from(file.add_object(page)));
    }
    let font = dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier"};
    let drawing = file.add_object(Stream::new(dictionary! {}, b"/Loop Do".to_vec()));
    let resources = dictionary! {
    "Font" => dictionary! {"F" => font}, "XObject" => dictionary! {"Loop" => drawing}};
    let size: Vec<Object> = vec![0.into(), 0.into(), 600.into(), 800.into()];
    let node = dictionary! {"Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages,
    "Resources" => resources, "MediaBox" => size};
    file.objects.insert(parent, node.into());
    let root = file.add_object(dictionary! {"Type" => "Catalog", "Pages" => parent});
    file.trailer.set("Root", root);
    (file, parent)
}

fn write(text: &str) -> String {
    format!("BT /F 12 Tf 10 700 Td ({text}) Tj ET")
}

#[test]
fn english_and_chinese_come_page_by_page() {
    let wanted = "[page 1 of 2]\nFern Tea wholesale prices\nLemon & ginger 4.10 a box\n\
        Jasmine, first flush 7.80 a box\n[page 2 of 2]\n龙井绿茶每盒 12.50 元，满十盒免运费。";
    assert_eq!(Desk::new().read("prices.pdf"), wanted);
}

#[test]
fn a_page_printed_from_a_browser_has_whole_numbers_and_plain_letters() {
    let wanted =
        "[page 1 of 1]\nFirst flush, final offer: 1234.50 on 26/03/2026\n西湖龙井，高山，门店";
    assert_eq!(Desk::new().read("from-browser.pdf"), wanted);
}

#[test]
fn a_lost_page_or_lost_contents_are_reported() {
    let desk = Desk::new();
    let (whole, _) = build(&["a", "b"].map(write));
    let page = whole.get_pages()[&1];
    for lost in [page, whole.get_page_contents(page)[0]] {
        let mut file = whole.clone();
        file.objects.remove(&lost);
        file.save(desk.path("a.pdf")).unwrap();
        let text = desk.read("a.pdf");
        assert!(text.starts_with("[part of this file is damaged") && text.ends_with('b'), "{text}");
    }
}

#[test]
fn a_file_locked_only_against_printing_opens() {
    assert!(Desk::new().read("no-printing.pdf").contains("Lemon & ginger 4.10"));
}

#[test]
fn pages_may_be_asked_for_in_any_usual_way() {
    let desk = Desk::new();
    build(&["a", "b", "c", "d"].map(write)).0.save(desk.path("a.pdf")).unwrap();
    let read = |pages| desk.call("read_pdf", json!({"path": "a.pdf", "pages": pages}));
    for (pages, wanted) in [
        (json!(2), "b"),
        (json!("1, 3 - 4"), "acd"),
        (json!([3, 1]), "ac"),
        (json!("3-"), "cd"),
        (json!("2-99"), "bcd"),
        (json!("All"), "abcd"),
        (json!(null), "abcd"),
    ] {
        assert_eq!(read(pages).lines().skip(1).step_by(2).collect::<String>(), wanted);
    }
    assert_error(&read(json!(5)), "The last is page 4");
    for pages in ["0", "3-2", "two", "-1"] {
        assert_error(&read(json!(pages)), "Write it like");
    }
}

#[test]
fn a_blank_a_panicking_and_an_endless_page_do_not_cost_the_good_one() {
    let desk = Desk::new();
    let pages = [String::new(), "BT 5 Tj ET".into(), "/Loop Do".into(), write("Sencha")];
    build(&pages).0.save(desk.path("a.pdf")).unwrap();
    for text in [desk.read("a.pdf"), text_of(&desk.path("a.pdf")).unwrap()] {
        for wanted in ["scanned", "unexpected Tj operand", "without end", "Sencha"] {
            assert!(text.contains(wanted), "no {wanted:?} in {text}");
        }
    }
    assert_error(&desk.call("read_pdf", json!({"path": "a.pdf", "pages": 1})), "page 1 of 4");
}

#[test]
fn a_page_that_is_its_own_parent_does_not_overflow_the_stack() {
    let desk = Desk::new();
    let (mut file, parent) = build(&[write("a")]);
    let node = file.get_dictionary_mut(parent).unwrap();
    node.remove(b"MediaBox");
    node.set("Parent", parent);
    file.save(desk.path("a.pdf")).unwrap();
    assert_error(&desk.read("a.pdf"), "its own parent");
}

#[test]
fn a_part_that_does_not_unpack_is_reported() {
    let desk = Desk::new();
    let (mut file, _) = build(&[write("Sencha")]);
    file.add_object(Stream::new(dictionary! {"Filter" => "FlateDecode"}, b"not zlib".to_vec()));
    file.save(desk.path("a.pdf")).unwrap();
    let text = desk.read("a.pdf");
    assert!(
        text.starts_with("[part of this file is damaged") && text.ends_with("Sencha"),
        "{text}"
    );
}

#[test]
fn a_small_file_that_unpacks_to_too_much_is_refused() {
    let desk = Desk::new();
    let (mut file, _) = build(&[write("a")]);
    let mut megabyte = Stream::new(dictionary! {}, vec![0; 1_000_000]);
    megabyte.compress().unwrap();
    for _ in 0..251 {
        file.add_object(megabyte.clone());
    }
    file.save(desk.path("a.pdf")).unwrap();
    assert_error(&desk.read("a.pdf"), "too large");
}

#[test]
fn a_long_scan_is_one_error() {
    let desk = Desk::with_cap(Some(600));
    build(&vec![String::new(); 20]).0.save(desk.path("a.pdf")).unwrap();
    assert_error(&desk.read("a.pdf"), "scanned");
}

#[test]
fn following_the_notes_gives_every_page_that_was_asked_for() {
    let desk = Desk::with_cap(Some(600));
    let texts =
        [("a", 200), ("b", 200), ("c", 200), ("d", 900), ("e", 5)].map(|(x, n)| x.repeat(n));
    build(&texts.clone().map(|text| write(&text))).0.save(desk.path("a.pdf")).unwrap();
    let results = desk.read_to_the_end("read_pdf", json!({"path": "a.pdf", "pages": "1-2,4-5"}));
    let seen: String = results.concat().lines().filter(|line| !line.starts_with('[')).collect();
    assert_eq!(seen.replace('…', ""), texts.concat().replace('c', ""));
}

#[test]
fn a_damaged_font_exhausts_neither_the_stack_nor_memory() {
    let desk = Desk::new();
    let read = |key: &str, program: String| {
        let (mut file, parent) = build(&[write("Sencha")]);
        let part = file.add_object(Stream::new(dictionary! {}, program.into_bytes()));
        let font = dictionary! {"Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Courier",
        key => part, "FontDescriptor" => dictionary! {key => part}};
        let resources = dictionary! {"Font" => dictionary! {"F" => font}};
        file.get_dictionary_mut(parent).unwrap().set("Resources", resources);
        file.save(desk.path("a.pdf")).unwrap();
        desk.read("a.pdf")
    };
    for (key, bracket) in [("ToUnicode", "["), ("ToUnicode", "<</A "), ("FontFile", "{")] {
        assert_error(&read(key, bracket.repeat(100_000)), "nest too deep");
    }
    let ranges = "2 beginbfrange <01> <02> [<41> <42>] <00000000> <00ffffff> <0041> endbfrange";
    assert_error(&read("ToUnicode", ranges.to_string()), "too many letters");
    // The deepest that is let through must fit on the reader's stack.
    let text = read("ToUnicode", "[".repeat(2_000) + &"]".repeat(2_000));
    assert!(text.ends_with("Sencha"), "{text}");
}

#[test]
fn streams_whose_lengths_form_a_chain_do_not_overflow_the_stack() {
    let desk = Desk::new();
    let count = 100_000;
    let (mut pdf, mut index) = ("%PDF-1.4\n".to_string(), "0000000000 65535 f \n".to_string());
    for id in 1..=count {
        index += &format!("{:010} 00000 n \n", pdf.len());
        pdf += &format!("{id} 0 obj\n<</Length {} 0 R>>\nstream\n\nendstream\nendobj\n", id + 1);
    }
    let (start, size) = (pdf.len(), count + 1);
    pdf += &format!("xref\n0 {size}\n{index}trailer\n<</Size {size}>>\nstartxref\n{start}\n%%EOF");
    std::fs::write(desk.path("a.pdf"), pdf).unwrap();
    assert_error(&desk.read("a.pdf"), "lengths from one another");
}
