use crate::{Desk, assert_error, text_of};
use miniagent::json;

/// A small PDF, as a list of objects that are numbered from 1. The catalog is 1, the list of pages
/// is 2, and the fonts `/F` (Courier) and `/H` (Helvetica) are 3 and 4. Then come two objects for
/// each page: the page, and its drawing orders.
pub struct Pdf(pub Vec<String>);

pub fn stream(entries: &str, data: &str) -> String {
    format!("<<{entries} /Length {}>>\nstream\n{data}\nendstream", data.len())
}

impl Pdf {
    pub fn new(pages: &[String]) -> Pdf {
        let count = pages.len();
        let kids: String = (0..count).map(|index| format!("{} 0 R ", 5 + 2 * index)).collect();
        let resources = "/Resources <</Font <</F 3 0 R /H 4 0 R>>>> /MediaBox [0 0 600 800]";
        let mut objects = vec![
            "<</Type /Catalog /Pages 2 0 R>>".to_string(),
            format!("<</Type /Pages /Count {count} /Kids [{kids}] {resources}>>"),
            "<</Type /Font /Subtype /Type1 /BaseFont /Courier>>".to_string(),
            "<</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>".to_string(),
        ];
        for orders in pages {
            objects
                .push(format!("<</Type /Page /Parent 2 0 R /Contents {} 0 R>>", objects.len() + 2));
            objects.push(stream("", orders));
        }
        Pdf(objects)
    }

    /// Replaces some text in the object with this number.
    pub fn edit(mut self, number: usize, old: &str, new: &str) -> Pdf {
        assert!(self.0[number - 1].contains(old));
        self.0[number - 1] = self.0[number - 1].replacen(old, new, 1);
        self
    }

    pub fn with(mut self, object: &str) -> Pdf {
        self.0.push(object.to_string());
        self
    }

    pub fn save(&self, desk: &Desk) {
        let mut file = "%PDF-1.4\n".to_string();
        let mut index = "0000000000 65535 f \n".to_string();
        for (number, object) in (1..).zip(&self.0) {
            index += &format!("{:010} 00000 n \n", file.len());
            file += &format!("{number} 0 obj\n{object}\nendobj\n");
        }
        let (start, size) = (file.len(), self.0.len() + 1);
        file += &format!("xref\n0 {size}\n{index}trailer\n<</Size {size} /Root 1 0 R>>\n");
        file += &format!("startxref\n{start}\n%%EOF");
        std::fs::write(desk.path("a.pdf"), file).unwrap();
    }

    pub fn read(&self) -> String {
        let desk = Desk::new();
        self.save(&desk);
        desk.read("a.pdf")
    }
}

fn write(text: &str) -> String {
    format!("BT /F 12 Tf 10 700 Td ({text}) Tj ET")
}

#[test]
fn english_and_chinese_come_page_by_page() {
    let wanted = "[page 1 of 2]\nFern Tea wholesale prices\nLemon & ginger        4.10 a box\n\
        Jasmine, first flush  7.80 a box\n[page 2 of 2]\n龙井绿茶每盒 12.50 元，满十盒免运费。";
    assert_eq!(Desk::new().read("prices.pdf"), wanted);
}

#[test]
fn chinese_fonts_that_the_file_only_names_are_read_in_every_gb_encoding() {
    let desk = Desk::new();
    assert_eq!(desk.read("stsong.pdf"), "[page 1 of 1]\n发票金额：1234元");
    assert_eq!(desk.read("old-font.pdf"), "[page 1 of 1]\n龙井绿茶发票");

    for (encoding, bytes) in [
        ("GB-EUC-H", "B7A2C6B1"),
        ("GBpc-EUC-H", "B7A2C6B1"),
        ("GBK-EUC-H", "B7A2C6B1"),
        ("GBK2K-H", "B7A2C6B1"),
        ("GBK-EUC-V", "B7A2C6B1"),
        ("UniGB-UTF16-H", "53D17968"),
    ] {
        let pdf =
            with_wide_font(encoding, "GB1", &format!("BT /F 12 Tf 10 700 Td <{bytes}> Tj ET"));
        assert_eq!(pdf.read(), "[page 1 of 1]\n发票", "{encoding}");
    }
}

#[test]
fn a_chinese_heading_that_is_spread_across_its_cell_is_one_word() {
    // 金 and 额 share the first cell. 男 and 是 each have their own.
    let mut orders = String::new();
    for (x, code) in [(50, "91D1"), (110, "989D"), (170, "7537"), (230, "662F")] {
        orders += &format!("BT /F 10 Tf {x} 700 Td <{code}> Tj ET\n");
    }
    for x in [40, 150, 210, 270] {
        orders += &format!("{x} 690 m {x} 715 l S\n");
    }

    let result = with_wide_font("UniGB-UTF16-H", "GB1", &orders).read();
    assert_eq!(result, "[page 1 of 1]\n金额  男  是");
}

/// One page, on which `/F` is a font with more than 256 letters.
fn with_wide_font(encoding: &str, collection: &str, orders: &str) -> Pdf {
    let font = format!("/Type0 /Encoding /{encoding} /DescendantFonts [7 0 R] /BaseFont /Song");
    let about = format!("/CIDSystemInfo <</Registry (Adobe) /Ordering ({collection})>>");
    let pdf = Pdf::new(&[orders.to_string()]).edit(3, "/Type1 /BaseFont /Courier", &font);
    pdf.with(&format!("<</Type /Font /Subtype /CIDFontType0 /BaseFont /Song {about}>>"))
}

#[test]
fn a_font_that_does_not_name_its_letters_is_reported() {
    let unknown = "BT /F 12 Tf 10 600 Td <00240025> Tj ET";
    assert_error(&with_wide_font("Identity-H", "Identity", unknown).read(), "which letters");

    let mixed = format!("BT /H 12 Tf 10 700 Td (Total) Tj ET {unknown}");
    let result = with_wide_font("Identity-H", "Identity", &mixed).read();
    assert!(result.contains("could not be read]\nTotal\n\u{FFFD}\u{FFFD}"), "{result}");
}

#[test]
fn a_lost_page_lost_contents_and_a_lost_end_are_reported() {
    let whole = || Pdf::new(&["a", "b"].map(write));
    for pdf in [
        whole().edit(2, "5 0 R", "99 0 R"),
        whole().edit(5, "6 0 R", "99 0 R"),
        whole().edit(5, "6 0 R", "[6 0 R 99 0 R]"),
        whole().edit(6, "/Length", "/Filter /FlateDecode /Length"),
    ] {
        let text = pdf.read();
        assert!(text.contains("damaged") && text.ends_with('b'), "{text}");
    }

    let desk = Desk::new();
    let bytes = std::fs::read(desk.path("hyphen.pdf")).unwrap();
    std::fs::write(desk.path("a.pdf"), &bytes[..bytes.len() - 25]).unwrap();
    assert!(desk.read("a.pdf").starts_with("[part of this file is damaged"));
}

#[test]
fn a_changed_byte_in_a_packed_page_is_reported() {
    let desk = Desk::new();
    let mut bytes = std::fs::read(desk.path("statement.pdf")).unwrap();
    let end = bytes.windows(9).position(|window| window == b"endstream").unwrap();
    bytes[end - 12] ^= 0xFF;
    std::fs::write(desk.path("a.pdf"), bytes).unwrap();
    assert!(desk.read("a.pdf").contains("damaged"));
}

#[test]
fn pictures_are_named_and_a_stamped_scan_does_not_pass_for_a_typed_page() {
    let picture = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI";
    let page =
        |size| Pdf::new(&[format!("{} q {size} 0 0 {size} 0 0 cm {picture} Q", write("Paid"))]);
    assert_eq!(page(50).read(), "[page 1 of 1]\n[Left out: pictures]\nPaid");
    assert!(page(600).read().contains("most of this page is a picture"));
}

#[test]
fn a_chart_is_named_and_a_tables_borders_are_not() {
    let note = "[Left out: drawings, such as a chart";
    let bars = "50 50 20 90 re 80 50 20 40 re f";
    let outlined_bars = "0 0 m 20 0 l 20 90 l 0 90 l h B 30 0 m 50 0 l 50 40 l 30 40 l h B";
    for chart in [bars, outlined_bars, "50 50 m 90 120 l S", "50 50 m 60 90 80 90 90 50 c f"] {
        let on_the_page = Pdf::new(&[format!("{} {chart}", write("Sales"))]);
        let in_a_form = Pdf::new(&[write("Sales") + " /Chart Do"])
            .edit(2, "/Font", "/XObject <</Chart 7 0 R>> /Font")
            .with(&stream("/Subtype /Form", chart));
        assert!(on_the_page.read().contains(note) && in_a_form.read().contains(note), "{chart}");
    }

    let borders = "50 50 200 1 re f 50 80 200 1 re f 50 50 90 30 re 140 50 90 30 re S";
    for plain in [borders, "0 0 600 800 re f", "50 50 m 60 90 80 90 90 50 c W n"] {
        assert!(
            !Pdf::new(&[format!("{plain} {}", write("Sales"))]).read().contains(note),
            "{plain}"
        );
    }
}

#[test]
fn a_forms_entries_and_comments_are_read() {
    let pdf = Pdf::new(&[write("Order")])
        .edit(1, "/Pages", "/AcroForm <</Fields [7 0 R 8 0 R]>> /Pages")
        .edit(5, "/Parent", "/Annots [7 0 R 8 0 R 9 0 R] /Parent")
        .with("<</Subtype /Widget /FT /Tx /T (Boxes) /V (12)>>")
        .with("<</Subtype /Widget /FT /Btn /T (Gift) /V /Off>>")
        .with("<</Subtype /Text /Contents (Make it 14)>>");
    let wanted = "Order\n[form field \"Boxes\"] 12\n[form field \"Gift\"] not ticked\n\
        [comment] Make it 14";
    assert_eq!(pdf.read(), format!("[page 1 of 1]\n{wanted}"));
}

#[test]
fn a_blank_page_and_an_endless_page_do_not_cost_the_good_one() {
    let desk = Desk::new();
    Pdf::new(&[String::new(), "/Loop Do".into(), write("Sencha")])
        .edit(2, "/Font", "/XObject <</Loop 11 0 R>> /Font")
        .with(&stream("/Subtype /Form", "/Loop Do"))
        .save(&desk);
    for text in [desk.read("a.pdf"), text_of(&desk.path("a.pdf")).unwrap()] {
        for wanted in ["scanned", "limit exceeded", "Sencha"] {
            assert!(text.contains(wanted), "no {wanted:?} in {text}");
        }
    }
    assert_error(&desk.call("read_pdf", json!({"path": "a.pdf", "pages": 1})), "page 1 of 3");
}

#[test]
fn parts_that_point_round_in_a_circle_exhaust_neither_the_stack_nor_memory() {
    let good = || Pdf::new(&[write("Sencha")]);
    assert!(good().edit(2, "/Kids [", "/Parent 2 0 R /Kids [2 0 R ").read().ends_with("Sencha"));

    let ranges = "1 beginbfrange <00010000> <ffffffff> <0041> endbfrange";
    for program in ["[".repeat(100_000), "<</A ".repeat(100_000), ranges.to_string()] {
        let pdf = good().edit(3, "/Subtype", "/ToUnicode 7 0 R /Subtype");
        assert!(pdf.with(&stream("", &program)).read().starts_with("[page 1 of 1]"));
    }
}

#[test]
fn streams_whose_lengths_form_a_chain_do_not_overflow_the_stack() {
    let mut pdf = Pdf::new(&[write("Sencha")]).edit(5, "6 0 R", "7 0 R");
    for number in 7..100_000 {
        pdf.0.push(format!("<</Length {} 0 R>>\nstream\n\nendstream", number + 1));
    }
    assert_error(&pdf.read(), "lengths from one another");
}

#[test]
fn a_long_page_is_cut_between_its_lines() {
    let desk = Desk::with_cap(Some(600));
    let rows: Vec<String> = (0..50).map(|row| format!("Row {row} costs 1234.50")).collect();
    let orders: String = rows.iter().map(|row| format!("({row}) ' ")).collect();
    Pdf::new(&[format!("BT /F 12 Tf 14 TL 10 790 Td {orders} ET")]).save(&desk);

    let results = desk.read_to_the_end("read_pdf", json!({"path": "a.pdf"})).concat();
    let seen = results.lines().filter(|line| line.contains("costs"));
    assert_eq!(seen.map(|line| line.trim_start_matches('…')).collect::<Vec<_>>(), rows);
}

#[test]
fn a_page_printed_from_a_browser_has_whole_numbers_and_plain_letters() {
    let wanted =
        "[page 1 of 1]\nFirst flush, final offer: 1234.50 on 26/03/2026\n西湖龙井，高山，门店";
    assert_eq!(Desk::new().read("from-browser.pdf"), wanted);
}

#[test]
fn a_file_locked_only_against_printing_opens() {
    assert!(Desk::new().read("no-printing.pdf").contains("Lemon & ginger"));
}

#[test]
fn pages_may_be_asked_for_in_any_usual_way() {
    let desk = Desk::new();
    Pdf::new(&["a", "b", "c", "d"].map(write)).save(&desk);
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
fn a_long_scan_is_one_error() {
    let desk = Desk::with_cap(Some(600));
    Pdf::new(&vec![String::new(); 20]).save(&desk);
    assert_error(&desk.read("a.pdf"), "scanned");
}

#[test]
fn following_the_notes_gives_every_page_that_was_asked_for() {
    let desk = Desk::with_cap(Some(600));
    let texts =
        [("a", 200), ("b", 200), ("c", 200), ("d", 900), ("e", 5)].map(|(x, n)| x.repeat(n));
    Pdf::new(&texts.clone().map(|text| write(&text))).save(&desk);
    let results = desk.read_to_the_end("read_pdf", json!({"path": "a.pdf", "pages": "1-2,4-5"}));
    let seen: String = results.concat().lines().filter(|line| !line.starts_with('[')).collect();
    assert_eq!(seen.replace('…', ""), texts.concat().replace('c', ""));
}
