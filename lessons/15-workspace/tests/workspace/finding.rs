use crate::Shop;
use miniagent::json;

fn shop() -> Shop {
    Shop::with(&[
        (".gitignore", "build/\n*.log\n!.env\n"),
        ("../.gitignore", "*\n"),
        (".env", "tea"),
        ("build/out.txt", "tea"),
        ("menu.md", "\u{feff}Tea\r\n绿茶 tea\r\n\r\ntea, more tea"),
        ("orders/2026/May.CSV", "tea"),
        ("orders/june.csv", "coffee\n"),
        ("orders/sales.log", "tea"),
        ("photo.png", "tea\0"),
    ])
}

#[test]
fn a_listing_leaves_out_what_is_secret_or_ignored() {
    let shop = shop();
    assert_eq!(shop.call("list_dir", json!({})), ".gitignore\nmenu.md\norders/\nphoto.png");
    let orders = shop.call("list_dir", json!({"path": "orders/", "recursive": true}));
    assert_eq!(orders, "orders/2026/\norders/2026/May.CSV\norders/june.csv");
    assert_eq!(shop.call("list_dir", json!({"path": "orders"})), "orders/2026/\norders/june.csv");
    shop.refuses("list_dir", json!({"path": "nowhere"}), "cannot open");
}

#[test]
fn an_ignored_path_is_opened_when_it_is_asked_for_by_name() {
    let shop = shop();
    assert_eq!(shop.call("list_dir", json!({"path": "build"})), "build/out.txt");
    let found = shop.call("grep", json!({"pattern": "tea", "path": "orders/sales.log"}));
    assert_eq!(found, "orders/sales.log");
}

#[test]
fn files_are_found_by_words_or_by_a_glob() {
    let shop = shop();
    let both = "orders/2026/May.CSV\norders/june.csv";
    assert_eq!(shop.call("find_files", json!({"query": "may 2026"})), "orders/2026/May.CSV");
    assert_eq!(shop.call("find_files", json!({"query": "*.csv"})), both);
    for (pattern, path, found) in [
        ("*.csv", "", both),
        ("./orders/**/*.{csv,tsv}", ".", both),
        ("orders/*.csv", "orders", "orders/june.csv"),
        ("2026/*", "orders", "orders/2026/May.CSV"),
    ] {
        assert_eq!(shop.call("glob", json!({"pattern": pattern, "path": path})), found);
    }
    shop.refuses("glob", json!({"pattern": "[a"}), "unclosed");
    shop.refuses("glob", json!({"pattern": "../*"}), "outside");
}

#[test]
fn grep_has_three_modes_and_skips_binaries() {
    let shop = shop();
    assert_eq!(shop.call("grep", json!({"pattern": "tea"})), "menu.md\norders/2026/May.CSV");
    let args = json!({"pattern": "tea", "output_mode": "count", "case_insensitive": true});
    assert_eq!(shop.call("grep", args), "menu.md:3\norders/2026/May.CSV:1");
    let args = json!({"pattern": "tea", "output_mode": "content", "glob": "*.md"});
    assert_eq!(shop.call("grep", args), "menu.md:2:绿茶 tea\nmenu.md:4:tea, more tea");
    shop.refuses("grep", json!({"pattern": "total("}), "put \\ before it");
    shop.refuses("grep", json!({"pattern": "a", "output_mode": "lines"}), "Use one of");
}

#[test]
fn grep_finds_just_what_trying_each_line_would() {
    let text = "a,b\r\n\r\n绿茶\nb\na b\n\n";
    let shop = Shop::with(&[("f", &format!("\u{feff}{text}"))]);
    for pattern in ["", "^$", "^a", "b$", r"b\s+a", "[^,]*b", r"\s", "^..$", r"\bb\b"] {
        let regex = regex::Regex::new(pattern).unwrap();
        let lines = (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line));
        let wanted: Vec<String> =
            lines.map(|(number, line)| format!("f:{number}:{line}")).collect();
        let seen = shop.call("grep", json!({"pattern": pattern, "output_mode": "content"}));
        let found: Vec<&str> = seen.lines().filter(|line| line.starts_with("f:")).collect();
        assert_eq!(found, wanted, "{pattern}");
    }
}

#[test]
fn grep_pages_its_results_and_shows_the_match_in_a_long_line() {
    let long = format!("{0}matcha{0}", "茶".repeat(30_000));
    let shop = Shop::with(&[("long", &long), ("many", &"sencha\n".repeat(2000))]);
    let seen = shop.call("grep", json!({"pattern": "matcha", "output_mode": "content"}));
    assert!(seen.contains("茶matcha茶") && seen.len() < 400, "{seen}");
    let mut args = json!({"pattern": "sencha", "output_mode": "content"});
    assert!(shop.call("grep", args.clone()).contains("of 2000. For more, use offset="));
    args["offset"] = json!(2000);
    assert_eq!(shop.call("grep", args), "many:2000:sencha");
}

#[test]
fn a_page_of_matches_can_start_and_end_inside_any_file() {
    let shop = Shop::with(&[("a", "x\nx"), ("b", "x\nx"), ("c", "x\nx")]);
    let all = ["a:1:x", "a:2:x", "b:1:x", "b:2:x", "c:1:x", "c:2:x"];
    for offset in 1..=4 {
        let args = json!({"pattern": "x", "output_mode": "content", "offset": offset, "limit": 2});
        let wanted =
            format!("{}\n{}\n[Lines {offset}-{} of 6.", all[offset - 1], all[offset], offset + 1);
        let seen = shop.call("grep", args);
        assert!(seen.starts_with(&wanted), "{seen}");
    }
}

#[test]
fn grep_names_a_file_that_was_too_large_to_search() {
    let shop = Shop::with(&[("huge", &"a".repeat(10_000_001))]);
    assert!(shop.call("grep", json!({"pattern": "a"})).contains("[1 not searched: huge (over"));
}

#[cfg(unix)]
#[test]
fn a_walk_follows_no_link() {
    let shop = Shop::with(&[("../private/key", "tea"), ("menu", "tea")]);
    for (target, name) in [("../private", "folder"), ("../private/key", "file"), (".", "circle")] {
        std::os::unix::fs::symlink(target, shop.path(name)).unwrap();
    }
    assert_eq!(shop.call("list_dir", json!({"recursive": true})), "menu");
    assert_eq!(shop.call("grep", json!({"pattern": "tea"})), "menu");
}

#[test]
fn utf16_is_read_by_its_mark_and_an_older_encoding_is_named_with_the_remedy() {
    let shop = Shop::with(&[("report.pdf", "%PDF-1.4 café")]);
    let units = || "\u{feff}tea\r\ncafé 绿茶\r\n".encode_utf16();
    for (name, bytes) in [
        ("little.csv", units().flat_map(u16::to_le_bytes).collect()),
        ("big.csv", units().flat_map(u16::to_be_bytes).collect()),
        ("cp1252.csv", b"tea\r\ncaf\xe9\r\n".to_vec()),
        ("gbk.csv", b"\xc2\xcc\xb2\xe8\r\n".to_vec()),
    ] {
        std::fs::write(shop.path(name), bytes).unwrap();
    }

    assert_eq!(
        shop.call("grep", json!({"pattern": "^café|绿茶$", "output_mode": "content"})),
        "big.csv:2:café 绿茶\nlittle.csv:2:café 绿茶\n[1 not searched: report.pdf (a document)]\n\
        [Not UTF-8, so skipped except for ASCII text: cp1252.csv, gbk.csv. \
        Ask the user to save them as UTF-8]"
    );
    assert!(shop.call("grep", json!({"pattern": "tea"})).starts_with("big.csv\ncp1252.csv\n"));
    assert_eq!(shop.call("read_file", json!({"path": "big.csv"})), "1| tea\n2| café 绿茶");
    shop.refuses("read_file", json!({"path": "gbk.csv"}), "save it as UTF-8");
    shop.refuses("read_file", json!({"path": "report.pdf"}), "read_pdf");
    let edit = json!({"path": "big.csv", "old_text": "tea", "new_text": "x"});
    shop.refuses("edit_file", edit, "is UTF-16");
}
