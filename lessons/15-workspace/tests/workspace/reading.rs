use crate::Shop;
use miniagent::json;

fn number_after(text: &str, label: &str) -> Option<usize> {
    text.rsplit_once(label)?.1.trim_end_matches(']').parse().ok()
}

#[test]
fn lines_are_numbered_however_the_file_was_saved() {
    let shop = Shop::with(&[("unix", "a\n茶\n"), ("windows", "\u{feff}a\r\n茶"), ("empty", "")]);
    for name in ["unix", "windows"] {
        assert_eq!(shop.call("read_file", json!({"path": name})), "1| a\n2| 茶");
    }
    assert_eq!(shop.call("read_file", json!({"path": "empty"})), "(empty)");
}

#[test]
fn numbers_are_read_as_models_write_them() {
    let shop = Shop::with(&[("f", "a\nb\nc\n")]);
    for offset in [json!(2), json!("2"), json!(2.0)] {
        let seen = shop.call("read_file", json!({"path": "f", "offset": offset, "limit": 1}));
        assert_eq!(seen, "2| b\n[Lines 2-2 of 3. For more, use offset=3]");
    }
    let whole = shop.call("read_file", json!({"path": "f", "offset": 0, "limit": null}));
    assert_eq!(whole, "1| a\n2| b\n3| c");
    for offset in [json!(-1), json!(1.5), json!("two"), json!([1])] {
        shop.refuses("read_file", json!({"path": "f", "offset": offset}), "whole number");
    }
    shop.refuses("read_file", json!({"path": "f", "offset": 4}), "the last line is 3");
}

#[test]
fn following_the_notes_gives_every_line_once_under_any_cap() {
    let lines: Vec<String> = (0..900).map(|number| "茶".repeat(number % 40)).collect();
    let mut shop = Shop::with(&[("f", &lines.join("\n"))]);
    for cap in [None, Some(1000)] {
        shop.tools.output_cap = cap;
        lesson_workspace::add_tools(&mut shop.tools, &shop.jail);
        let (mut seen, mut next) = (Vec::new(), Some(1));
        while let Some(offset) = next {
            let page = shop.call("read_file", json!({"path": "f", "offset": offset}));
            seen.extend(page.lines().filter_map(|line| Some(line.split_once("| ")?.1.to_string())));
            next = number_after(&page, "offset=");
        }
        assert_eq!(seen, lines);
    }
}

#[test]
fn a_line_longer_than_a_page_can_be_read_to_its_end() {
    let shop = Shop::with(&[("f", &"茶".repeat(9000))]);
    let (mut seen, mut next) = (0, Some(0));
    while let Some(column) = next {
        let page = shop.call("read_file", json!({"path": "f", "column": column}));
        seen += page.matches('茶').count();
        next = number_after(&page, "column=");
    }
    assert_eq!(seen, 9000);
}

#[test]
fn what_cannot_be_read_says_why() {
    let shop = Shop::with(&[("photo", "a\0b"), ("folder/f", "")]);
    std::fs::File::create(shop.path("huge")).unwrap().set_len(10_000_001).unwrap();
    let causes = [("photo", "binary"), ("huge", "too large"), ("no", "photo")];
    for (path, cause) in causes {
        shop.refuses("read_file", json!({"path": path}), cause);
    }
    assert!(shop.call("read_file", json!({"path": "folder"})).contains("folder/f"));
}

#[test]
fn a_name_with_a_separate_accent_is_found_as_it_looks() {
    let shop = Shop::with(&[("the\u{301}/cafe\u{301}.txt", "a\n")]);
    shop.call("append_file", json!({"path": "thé/café.txt", "line": "b"}));
    assert_eq!(shop.call("read_file", json!({"path": "thé/café.txt"})), "1| a\n2| b");
    assert!(shop.call("find_files", json!({"query": "CAFÉ"})).ends_with(".txt"));
    assert!(shop.call("glob", json!({"pattern": "café.*", "path": "thé"})).ends_with(".txt"));
}

#[test]
fn the_error_for_a_document_names_its_tool_only_if_the_agent_has_it() {
    let mut shop = Shop::with(&[("report.pdf", "%PDF-1.4")]);
    let args = json!({"path": "report.pdf"});
    assert!(!shop.call("read_file", args.clone()).contains("read_document"));

    let any_tool = shop.tools.by_name["glob"].clone();
    shop.tools.by_name.insert("read_document".to_string(), any_tool);
    lesson_workspace::add_tools(&mut shop.tools, &shop.jail);
    shop.refuses("read_file", args, "read_document");
}
