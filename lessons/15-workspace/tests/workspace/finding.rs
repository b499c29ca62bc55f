use crate::Shop;
use miniagent::{Value, json};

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

/// A result without its notes about what was left out.
fn found(shop: &Shop, tool: &str, args: Value) -> String {
    shop.call(tool, args).split("\n[").next().unwrap().to_string()
}

#[test]
fn a_listing_leaves_out_secrets_and_names_what_is_ignored() {
    let shop = shop();
    assert_eq!(shop.call("list_dir", json!({})), ".gitignore\nbuild/\nmenu.md\norders/\nphoto.png");
    assert_eq!(
        shop.call("list_dir", json!({"path": "orders/", "recursive": true})),
        "orders/2026/\norders/2026/May.CSV\norders/june.csv\n\
        [Not searched (1): orders/sales.log (ignored)]"
    );
    shop.refuses("list_dir", json!({"path": "nowhere", "recursive": true}), "cannot open");
}

#[test]
fn grep_names_what_it_did_not_search() {
    assert_eq!(
        shop().call("grep", json!({"pattern": "oolong"})),
        "No matches in 4 file(s).\n[Not searched (3): \
        build/ (ignored), orders/sales.log (ignored), photo.png (not plain text)]"
    );
}

#[cfg(unix)]
#[test]
fn grep_names_a_folder_that_it_cannot_read() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let shop = Shop::with(&[("locked/f", "tea")]);
    let set_mode = |mode| fs::set_permissions(shop.path("locked"), PermissionsExt::from_mode(mode));
    set_mode(0o000).unwrap();

    // The root user can read any folder.
    let can_read = shop.path("locked").read_dir().is_ok();
    let seen = shop.call("grep", json!({"pattern": "tea"}));
    set_mode(0o700).unwrap();
    assert!(seen.contains(if can_read { "locked/f:1:tea" } else { "locked/ (unreadable)" }));
}

#[test]
fn an_ignored_path_is_opened_when_it_is_asked_for_by_name() {
    let shop = shop();
    assert_eq!(shop.call("list_dir", json!({"path": "build", "recursive": true})), "build/out.txt");
    let found = shop.call("grep", json!({"pattern": "tea", "path": "orders/sales.log"}));
    assert_eq!(found, "orders/sales.log:1:tea");
}

#[test]
fn files_are_found_by_words_or_by_a_glob() {
    let shop = shop();
    let both = "orders/2026/May.CSV\norders/june.csv";
    assert_eq!(found(&shop, "find_files", json!({"query": "may 2026"})), "orders/2026/May.CSV");
    assert_eq!(found(&shop, "find_files", json!({"query": "*.csv"})), both);
    for (pattern, path, wanted) in [
        ("*.csv", "", both),
        ("./orders/**/*.{csv,tsv}", ".", both),
        ("orders/*.csv", "orders", "orders/june.csv"),
        ("2026/*", "orders", "orders/2026/May.CSV"),
    ] {
        assert_eq!(found(&shop, "glob", json!({"pattern": pattern, "path": path})), wanted);
    }
    shop.refuses("glob", json!({"pattern": "[a"}), "unclosed");
    shop.refuses("glob", json!({"pattern": "../*"}), "outside");
}

#[test]
fn grep_has_three_modes_and_skips_binaries() {
    let shop = shop();
    let args = json!({"pattern": "tea", "output_mode": "files_with_matches"});
    assert_eq!(found(&shop, "grep", args), "menu.md\norders/2026/May.CSV");
    let args = json!({"pattern": "tea", "output_mode": "count", "case_insensitive": true});
    assert_eq!(found(&shop, "grep", args), "menu.md:3\norders/2026/May.CSV:1");
    let args = json!({"pattern": "tea", "glob": "*.md"});
    assert_eq!(found(&shop, "grep", args), "menu.md:2:绿茶 tea\nmenu.md:4:tea, more tea");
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
fn a_page_of_matches_can_start_inside_any_file() {
    let shop = Shop::with(&[("a", "x\nx"), ("b", "x\nx"), ("c", "x\nx")]);
    let all = ["a:1:x", "a:2:x", "b:1:x", "b:2:x", "c:1:x", "c:2:x"];
    for offset in 1..=6 {
        let seen = shop.call("grep", json!({"pattern": "x", "offset": offset}));
        assert_eq!(seen, all[offset - 1..].join("\n"));
    }
}

#[test]
fn grep_names_a_file_that_was_too_large_to_search() {
    let shop = Shop::with(&[("huge", &"a".repeat(10_000_001))]);
    assert!(
        shop.call("grep", json!({"pattern": "a"})).contains("Not searched (1): huge (too large")
    );
}

#[cfg(unix)]
#[test]
fn a_walk_follows_no_link() {
    let shop = Shop::with(&[("../private/key", "tea"), ("menu", "tea")]);
    for (target, name) in [("../private", "folder"), ("../private/key", "file"), (".", "circle")] {
        std::os::unix::fs::symlink(target, shop.path(name)).unwrap();
    }
    assert_eq!(found(&shop, "list_dir", json!({"recursive": true})), "menu");
    let seen = shop.call("grep", json!({"pattern": "tea"}));
    assert!(seen.starts_with("menu:1:tea\n[") && seen.contains("folder/ (a link)"), "{seen}");
}

#[test]
fn utf16_is_read_by_its_mark_and_an_older_encoding_is_named_with_the_remedy() {
    let shop = Shop::with(&[("report.pdf", "%PDF-1.4 café")]);
    let units = || "\u{feff}tea\r\ncafé 绿茶\r\n".encode_utf16();
    for (name, bytes) in [
        ("little.csv", units().flat_map(u16::to_le_bytes).collect()),
        ("big.csv", units().flat_map(u16::to_be_bytes).collect()),
        ("unmarked.csv", units().skip(1).flat_map(u16::to_le_bytes).collect()),
        ("cp1252.csv", b"tea\r\ncaf\xe9\r\n".to_vec()),
        ("gbk.csv", b"\xc2\xcc\xb2\xe8\r\n".to_vec()),
    ] {
        std::fs::write(shop.path(name), bytes).unwrap();
    }

    assert_eq!(
        shop.call("grep", json!({"pattern": "^café|绿茶$", "output_mode": "content"})),
        "big.csv:2:café 绿茶\nlittle.csv:2:café 绿茶\n\
        [Not searched (2): report.pdf (not plain text), \
        unmarked.csv (binary, or UTF-16 that must be saved as UTF-8)]\n\
        [Only ASCII was searched. Ask the user to save it as UTF-8 (in Excel, as \"CSV UTF-8\") \
        (2): cp1252.csv, gbk.csv]"
    );
    assert!(
        shop.call("grep", json!({"pattern": "tea"}))
            .starts_with("big.csv:1:tea\ncp1252.csv:1:tea\n")
    );
    assert_eq!(shop.call("read_file", json!({"path": "big.csv"})), "1| tea\n2| café 绿茶");
    shop.refuses("read_file", json!({"path": "gbk.csv"}), "save it as UTF-8");
    shop.refuses("read_file", json!({"path": "report.pdf"}), "not plain text");
    shop.refuses("read_file", json!({"path": "cp1252.csv"}), "CSV UTF-8");
    shop.refuses("read_file", json!({"path": "unmarked.csv"}), "UTF-16");
    let edit = json!({"path": "big.csv", "old_text": "tea", "new_text": "x"});
    shop.refuses("edit_file", edit, "UTF-8");
}
