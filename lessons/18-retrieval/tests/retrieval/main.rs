#[path = "../../course.rs"]
mod course;
mod meaning;

use lesson_kit::{TempDir, tempdir};
use lesson_retrieval::{Index, Library, add_tools, terms};
use miniagent::{Jail, Registry, ToolCall, Value, executor::run_call, json};
use std::fs;

/// A workspace with these files, and the tool on it.
struct Shelf {
    folder: TempDir,
    tools: Registry,
}

impl Shelf {
    fn new(files: &[(&str, &str)]) -> Shelf {
        let (folder, mut tools) = (tempdir().unwrap(), Registry::default());
        add_tools(&mut tools, &Jail::new(folder.path()).unwrap(), None);
        let shelf = Shelf { folder, tools };
        files.iter().for_each(|(name, text)| shelf.write(name, text));
        shelf
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn add_sample(&self, name: &str) {
        let samples = lesson_kit::root().join("lessons/17-documents/samples");
        self.write(name, fs::read(samples.join(name)).unwrap());
    }

    fn call(&self, args: Value) -> String {
        run_call(&self.tools, &ToolCall::new("search_documents", args)).text
    }

    fn search(&self, query: &str) -> String {
        self.call(json!({"query": query}))
    }

    /// The citation of the best passage.
    fn best(&self, query: &str) -> String {
        self.search(query).lines().next().unwrap().trim_start_matches("[1] ").to_string()
    }

    fn library(&self) -> Library {
        let mut library = Library::new(&Jail::new(self.folder.path()).unwrap());
        library.refresh(".").unwrap();
        library
    }
}

fn scores(texts: &[&str], query: &str) -> Vec<(usize, f64)> {
    let mut index = Index::default();
    texts.iter().for_each(|text| index.add(text));
    index.search(query)
}

fn order(texts: &[&str], query: &str) -> Vec<usize> {
    scores(texts, query).into_iter().map(|(number, _)| number).collect()
}

#[test]
fn the_score_is_the_one_that_the_formula_gives() {
    // One text of two has the term: ln 2. It has it twice, at 3/2 of the average length.
    let wanted = 2_f64.ln() * 2.0 * 2.2 / (2.0 + 1.2 * (0.25 + 0.75 * 1.5));
    let found = scores(&["tea tea cup", "pot"], "tea tea");
    assert!(found.len() == 1 && (found[0].1 - wanted).abs() < 1e-12, "{found:?}");
    assert_eq!(scores(&[], "tea"), []);
}

#[test]
fn a_rare_word_beats_a_repeated_common_one_and_a_short_text_a_long_one() {
    assert_eq!(order(&["tea tea tea", "a refund form", "tea", "tea"], "tea refund")[0], 1);
    assert_eq!(order(&["refund and much else besides", "refund", "refund"], "refund"), [1, 2, 0]);
}

#[test]
fn the_words_that_make_a_question_count_only_when_there_are_no_others() {
    let texts = ["How can I help?", "Refunds take a week."];
    assert_eq!(order(&texts, "How can I get my refund?"), [1]);
    assert_eq!(order(&texts, "How can I?"), [0]);
}

#[test]
fn case_endings_accents_and_wide_letters_do_not_matter() {
    assert_eq!(terms("REFUNDED Cafés ＰＤＦ max_steps"), terms("refund cafe pdf max step"));
}

#[test]
fn chinese_words_of_one_two_or_more_characters_are_found() {
    let texts = ["明天发货，附赠门票。", "退货须附发票。", "龙井绿\n茶每盒12元", "用Excel记账"];
    for (query, wanted) in
        [("发票", 1), ("发货", 0), ("绿茶", 2), ("茶", 2), ("退货要发票吗？", 1), ("excel", 3)]
    {
        assert_eq!(order(&texts, query)[0], wanted, "{query}");
    }
    assert_eq!(order(&texts, "发票"), [1], "发 and 票 apart are not the word");
    assert!(terms(texts[2]).contains(&"绿茶".to_string()));
    assert!(!terms(texts[0]).contains(&"货附".to_string()));
}

#[test]
fn each_kind_of_file_is_cited_by_its_own_kind_of_place() {
    let shelf =
        Shelf::new(&[("shop/Rules.MD", "# Hours\n\nNine to five.\n\n# Pets\n\nNo dogs.\n")]);
    ["prices.pdf", "terms.docx", "orders.xlsx"].iter().for_each(|name| shelf.add_sample(name));
    assert_eq!(shelf.best("dog"), r#"shop/Rules.MD, lines 5-7, under "Pets""#);
    assert_eq!(shelf.best("运费"), "prices.pdf, page 2");
    assert_eq!(shelf.best("发票"), r#"terms.docx, paragraphs 6-8, under "Returns""#);
    assert_eq!(shelf.best("gift"), r#"orders.xlsx, sheet "Orders", rows 1-7"#);
}

#[test]
fn passages_are_short_lose_nothing_and_cite_the_lines_that_they_hold() {
    let mut text = "# Title\n## Part\n\n```sh\n# a comment\n```\n".to_string();
    for number in 0..200 {
        text += &format!("Line {number} of the notes.\n{}", "\n".repeat(number % 3));
    }
    text += &format!("{}\n{}", "绿茶".repeat(900), "A long paragraph. ".repeat(200));
    let library = Shelf::new(&[("a.md", &text)]).library();
    let bare = |text: &str| text.split_whitespace().collect::<String>();
    let lines: Vec<&str> = text.lines().collect();
    let mut all = String::new();
    for passage in library.passages() {
        let citation = passage.citation();
        let range = citation.rsplit(' ').next().unwrap();
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let cited = lines[first.parse::<usize>().unwrap() - 1..last.parse().unwrap()].concat();
        assert!(bare(&cited).contains(&bare(&passage.text)), "{citation}");
        assert!(passage.text.len() <= 1200 && passage.heading == "Part", "{passage:?}");
        all += &passage.text;
    }
    assert_eq!(bare(&all), bare(&text));
}

#[test]
fn a_passage_is_found_by_its_heading_and_its_files_name() {
    let text = format!("# Refunds\n\n{}\n\nWithin thirty days.", "Some words. ".repeat(60));
    let shelf = Shelf::new(&[("policy.md", &text), ("other.md", "Within thirty days.")]);
    assert!(shelf.best("refund days").starts_with("policy.md, line 5"));
    assert!(shelf.best("policy").starts_with("policy.md"));
}

#[test]
fn a_file_as_windows_or_an_old_mac_saves_it_gives_the_same_result() {
    let text = "# Pets\n\nNo dogs.\n";
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let search = |text: &str| Shelf::new(&[("a.md", text)]).search("dogs");
    assert_eq!(search(&windows), search(text));
    assert_eq!(search(&text.replace('\n', "\r")), search(text));
}

#[test]
fn a_word_cut_by_a_hyphen_is_found_whole_and_in_halves() {
    let shelf = Shelf::new(&[("a.txt", "A well-\r\n  known tea.")]);
    shelf.add_sample("hyphen.pdf");
    assert_eq!(shelf.best("termination"), "hyphen.pdf, page 1");
    assert_eq!(shelf.best("known"), "a.txt, lines 1-2");
    assert!(!terms("10-\n20").contains(&"1020".to_string()));
}

#[test]
fn rows_from_far_down_a_table_come_with_its_header() {
    for (name, top, header, row) in [
        ("a.csv", "", "Item,Debit,Credit", "Rent,500,"),
        ("a.CSV", "\u{feff}\"March, all shops\",,\r\n,,\r\n", "Item,Debit,Credit", "Rent,500,"),
        ("a.csv", "sep=;\nMarch, all shops\n", "Item;Debit;Credit", "Rent;5,00;1,50"),
        ("a.tsv", "March\n\n", "\tDebit\tCredit", "Rent\t500\t70"),
    ] {
        let rows = format!("{row}\n").repeat(300);
        let shelf = Shelf::new(&[(name, &format!("{top}{header}\n{rows}Samovar"))]);
        let result = shelf.search("samovar");
        assert_eq!(result.lines().nth(1), Some(&*format!("[top row] {header}")), "{top}");
        assert_eq!(shelf.library().passages()[0].header, "");
    }

    let prose = "One, two, three.\n".repeat(300) + "Samovar";
    assert!(!Shelf::new(&[("a.txt", &prose)]).search("samovar").contains("[top row]"));
}

#[test]
fn a_page_is_cut_between_the_rows_of_its_table() {
    let row = "Fern Tea, Inc.  Leeds  12  paid in full on the first day of the month";
    let library = shelf_with_pdf_page(&[row; 50]).library();

    assert!(library.passages().len() > 1);
    for passage in library.passages() {
        assert!(passage.text.lines().all(|line| line == row), "{}", passage.text);
    }
}

/// The smallest PDF that the reader opens: one page, with these lines on it.
fn shelf_with_pdf_page(lines: &[&str]) -> Shelf {
    let commands: String = lines.iter().map(|line| format!("({line}) ' ")).collect();
    let stream = format!("BT /F 10 Tf 12 TL 10 780 Td {commands} ET");
    let length = stream.len();
    let pdf = format!(
        "%PDF-1.4
        1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
        2 0 obj <</Type /Pages /Count 1 /Kids [3 0 R]>> endobj
        3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
            /Resources <</Font <</F <</Subtype /Type1 /BaseFont /Courier>> >> >> >> endobj
        4 0 obj <</Length {length}>> stream\n{stream}\nendstream endobj
        trailer <</Root 1 0 R>>"
    );
    Shelf::new(&[("a.pdf", &pdf)])
}

#[test]
fn new_changed_and_deleted_files_are_noticed() {
    let shelf = Shelf::new(&[("b.txt", "sencha"), ("c.txt", "oolong")]);
    assert!(shelf.search("matcha").starts_with("No passage"));
    shelf.write("a.txt", "matcha");
    assert_eq!(shelf.best("matcha"), "a.txt, line 1");
    shelf.write("b.txt", "\nrooibos");
    assert_eq!(shelf.best("rooibos"), "b.txt, line 2");
    fs::remove_file(shelf.folder.path().join("a.txt")).unwrap();
    assert!(shelf.search("matcha sencha").starts_with("No passage"));
    assert_eq!(shelf.best("oolong"), "c.txt, line 1");
}

#[test]
fn files_that_cannot_be_read_are_named_and_the_rest_are_searched() {
    let shelf = Shelf::new(&[("a.txt", "tea"), ("talk.pptx", "PK"), ("~$terms.docx", "x")]);
    shelf.write("old.txt", b"caf\xE9");
    ["receipt.pdf", "locked.pdf"].iter().for_each(|name| shelf.add_sample(name));
    for result in [shelf.search("tea"), shelf.search("zebra")] {
        for wanted in ["in full: 4]", "scanned", "locked.pdf", "UTF-8", "talk.pptx"] {
            assert!(result.contains(wanted), "no {wanted:?} in {result}");
        }
    }
    assert_eq!(shelf.best("tea"), "a.txt, line 1");
}

#[test]
fn the_search_keeps_to_the_jail_and_to_the_path() {
    let files =
        [(".keys.txt", "tea"), (".gitignore", "old/"), ("old/a.md", "tea"), ("x/b.md", "cup")];
    let shelf = Shelf::new(&files);
    shelf.write("c.md", "cup");
    for secret in ["credentials.csv", "x/AWS-Secrets.txt", "secrets/a.md"] {
        shelf.write(secret, "tea");
    }
    let outside = Shelf::new(&[("d.md", "tea")]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(outside.folder.path(), shelf.folder.path().join("link")).unwrap();
    let result = shelf.search("tea");
    assert!(result.starts_with("No passage") && result.contains("old/ (ignored)"), "{result}");
    assert_eq!(shelf.call(json!({"query": "cup", "path": "x"})), "[1] x/b.md, line 1\ncup");
    assert!(shelf.search("cup").contains("c.md"));
    assert!(
        shelf.call(json!({"query": "tea", "path": outside.folder.path()})).starts_with("Error:")
    );
    assert!(shelf.tools.find("search_documents").unwrap().only_reads(&json!({})));
}

#[test]
fn results_fit_the_cap_and_say_how_to_get_the_rest() {
    let shelf = Shelf::new(&[("a.txt", &"tea leaves ".repeat(1000))]);
    let count = shelf.library().passages().len();
    let first = shelf.call(json!({"query": "tea", "limit": 50}));
    assert!(first.ends_with("use offset=7]"), "{first}");
    let rest = shelf.call(json!({"query": "tea", "offset": "7"}));
    assert!(rest.starts_with("[7] ") && rest.contains(&format!("[{count}] ")), "{rest}");
    assert!(shelf.search("tea").ends_with("use offset=6]"));
}

#[test]
fn a_bad_call_is_told_what_is_wrong() {
    let shelf = Shelf::new(&[("a.txt", "tea"), ("code/main.rs", "tea")]);
    for (args, cause) in [
        (json!({}), "`query`"),
        (json!({"query": " ?! "}), "no words"),
        (json!({"query": "tea", "limit": "many"}), "`limit`"),
        (json!({"query": "tea", "offset": 2}), "the last is 1"),
        (json!({"query": "tea", "path": "nowhere"}), "cannot open"),
        (json!({"query": "tea", "path": "code"}), "has no text"),
    ] {
        let result = shelf.call(args);
        assert!(result.starts_with("Error:") && result.contains(cause), "{result}");
    }
}

/// The pages get edited, so this is a floor well below what is measured, and not a figure.
#[test]
fn most_direct_questions_about_the_course_find_their_page() {
    let shelf = Shelf::new(&[]);
    course::copy_pages(shelf.folder.path()).unwrap();
    let library = shelf.library();
    let mut questions = course::questions().unwrap();
    for question in &questions {
        let page = shelf.folder.path().join(format!("{}.md", question.lesson));
        assert!(page.exists(), "questions.tsv names {}, which is no lesson", question.lesson);
    }
    questions.retain(|question| question.kind == "direct");
    let ranks =
        questions.iter().filter_map(|question| course::rank(&library, None, question).unwrap());
    let hits = ranks.filter(|rank| *rank <= 5).count();
    assert!(hits * 4 >= questions.len() * 3, "{}", course::hit_rates(&library, None).unwrap());
}
