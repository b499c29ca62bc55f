//! What each file tool does, and that none of them loses a file.

use crate::harness::{Workspace, assert_has};
use miniagent::{json, tools::files::copies::FOLDER};
use std::fs;

/// The text of the copy that a result names.
fn copy_in(ws: &Workspace, result: &str) -> Vec<u8> {
    let start = result.find(FOLDER).unwrap_or_else(|| panic!("no copy is named in: {result}"));
    fs::read(ws.path(&result[start..])).unwrap()
}

#[test]
fn every_tool_does_its_job() {
    let ws = Workspace::new();
    assert_eq!(ws.run("list_dir", json!({})), "(empty)");
    assert_eq!(ws.write("a/订单.txt", "tea"), "a/订单.txt: created, with 1 line");
    assert_has(&ws.append("a/订单.txt", 60), &["added 1 line"]);
    assert_has(&ws.edit("a/订单.txt", "60", "61\n62"), &["replaced 1 line with 2"]);
    ws.run("mkdir", json!({"path": "c"}));
    ws.run("mkdir", json!({"path": "d"}));
    ws.rename("a/订单.txt", "d");
    ws.rename("d/订单.txt", "e/");
    assert_eq!(ws.read("./e/订单.txt"), "tea\n61\n62\n");
    assert_has(&ws.read("e"), &["is a folder", "\ne/订单.txt"]);
    ws.delete("c");
    assert_eq!(ws.run("list_dir", json!({"path": ""})), "a/\nd/\ne/");

    let reads = ws.tools.by_name.iter().filter(|(_, tool)| tool.only_reads(&json!({})));
    assert_eq!(Vec::from_iter(reads.map(|(name, _)| name)), ["list_dir", "read_file"]);
}

#[test]
fn a_bad_call_changes_nothing_and_says_what_to_do() {
    let ws = Workspace::new();
    ws.write("d/a.txt", "a");
    ws.write("b.txt", "ababa");
    for (result, words) in [
        (ws.write("b.txt", ()), "`content` is missing"),
        (ws.write("new.txt", ()), "`content` is missing"),
        (ws.append("d/A.text", "x"), "d/a.txt"),
        (ws.read("d/b.txt"), "does not exist"),
        (ws.edit("b.txt", "c", "x"), "not in the file"),
        (ws.edit("b.txt", "aba", "x"), "more than once"),
        (ws.edit("b.txt", "", "x"), "empty"),
        (ws.edit("b.txt", "bab", "bab"), "the same"),
        (ws.rename("b.txt", "d/a.txt"), "exists"),
        (ws.rename("missing.txt", "new/a.txt"), "does not exist"),
        (ws.rename(".", "e"), "cannot be moved"),
        (ws.delete("d"), "not empty"),
        (ws.delete("."), "workspace"),
        (ws.write("d", "x"), "folder"),
        (ws.run("list_dir", json!({"path": "b.txt"})), "Read it"),
        (ws.run("list_dir", json!({"where": "d"})), "\"path\""),
    ] {
        assert_has(&result, &["Error:", words]);
    }
    assert_eq!(ws.read("b.txt") + &ws.read("d/a.txt"), "ababaa");
    assert_eq!(ws.run("list_dir", json!({})), "b.txt\nd/");
}

#[test]
fn whatever_is_replaced_or_deleted_is_kept_out_of_the_models_reach() {
    let ws = Workspace::new();
    let config: String = (0..249).map(|line| format!("key{line} = 1\n")).collect();
    ws.write("app.conf", config.as_str());
    let result = ws.write("app.conf", "port = 1\nhost = 2\n");
    assert_has(&result, &["replaced 249 lines with 2"]);
    assert_eq!(copy_in(&ws, &result), config.as_bytes());

    fs::write(ws.path("photo.png"), b"\x89\0").unwrap();
    assert_eq!(copy_in(&ws, &ws.delete("photo.png")), b"\x89\0");

    assert_eq!(fs::read_to_string(ws.path(FOLDER).join(".gitignore")).unwrap(), "*\n");
    assert_has(&ws.run("list_dir", json!({"path": FOLDER})), &["Error:", "closed"]);
    #[cfg(unix)]
    assert_eq!(crate::harness::mode(&ws.path(FOLDER)), 0o700);
}

#[test]
fn the_copies_are_bounded_and_a_file_too_large_to_keep_stays() {
    let ws = Workspace::new();
    ws.write("a.txt", "one");
    ws.write("a.txt", "two");
    let oldest = ws.path(FOLDER).join("1-old");
    fs::File::create(&oldest).unwrap().set_len(100_000_000).unwrap();
    assert_eq!(copy_in(&ws, &ws.write("a.txt", "three")), b"two");
    assert!(!oldest.exists());
    assert_eq!(fs::read_dir(ws.path(FOLDER)).unwrap().count(), 3);

    fs::File::create(ws.path("film")).unwrap().set_len(100_000_001).unwrap();
    assert_has(&ws.delete("film"), &["Error:", "100 MB"]);
    assert!(ws.path("film").exists());
}

#[cfg(unix)]
#[test]
fn copies_never_follow_a_planted_link() {
    let ws = Workspace::new();
    std::os::unix::fs::symlink("../ws_other", ws.path(FOLDER)).unwrap();
    ws.write("a.txt", "one");
    assert_has(&ws.write("a.txt", "two"), &["Error:", "link"]);
    assert_eq!(ws.read("a.txt"), "one");
    assert_eq!(fs::read_dir(ws.path("../ws_other")).unwrap().count(), 1);
}

#[test]
fn writing_back_one_page_of_a_long_file_is_refused() {
    let ws = Workspace::new();
    let text: String = (0..2000).map(|line| format!("line {line:07}\n")).collect();
    ws.write("long.txt", text.as_str());
    assert_has(&ws.write("long.txt", ws.read("long.txt")), &["Error:", "edit_file"]);
    ws.edit("long.txt", "line 0001999", "last");
    assert_eq!(ws.on_disk("long.txt"), text.replace("line 0001999", "last"));
}

#[test]
fn following_the_pages_reads_a_whole_file_and_pages_end_at_line_ends() {
    let ws = Workspace::new();
    let lines: String = (0..3000).map(|line| format!("茶{line}\n")).collect();
    let text = format!("{lines}{}\n{lines}", "长".repeat(9000));
    ws.write("a.txt", text.as_str());

    let (mut read, mut args) = (String::new(), json!({"path": "a.txt"}));
    let footer =
        regex::Regex::new(r"\n\[There are 6001 .* offset=(\d+)(?:, column=(\d+))?\]$").unwrap();
    loop {
        let page = ws.run("read_file", args);
        let Some(found) = footer.captures(&page) else {
            break assert_eq!(read + &page, text);
        };
        let column = found.get(2).map(|digits| digits.as_str());
        read += page.trim_end_matches(&found[0]);
        read += if column.is_none() { "\n" } else { "" };
        assert!(column.is_none() || read.ends_with('长'));
        args = json!({"path": "a.txt", "offset": &found[1], "column": column});
    }
}

#[test]
fn only_plain_text_is_written_and_the_cause_is_named() {
    let ws = Workspace::new();
    fs::write(ws.path("budget.xlsx"), "PK").unwrap();
    for result in [ws.write("budget.xlsx", "x"), ws.write("Sum.DOCX", "x"), ws.read("budget.xlsx")]
    {
        assert_has(&result, &["Error:", "only plain text"]);
        assert!(!result.contains("UTF-8"));
    }
    assert!(ws.on_disk("budget.xlsx") == "PK" && !ws.path("Sum.DOCX").exists());

    for bytes in [&b"\xb2\xe8"[..], b"\xff\xfea\0", b"a\0b\0"] {
        fs::write(ws.path("old.csv"), bytes).unwrap();
        for result in [ws.read("old.csv"), ws.write("old.csv", "x"), ws.append("old.csv", "x")] {
            assert_has(&result, &["Error:", "CSV UTF-8"]);
        }
        assert_eq!(fs::read(ws.path("old.csv")).unwrap(), bytes);
    }
    fs::File::create(ws.path("huge")).unwrap().set_len(20_000_000).unwrap();
    assert_has(&ws.read("huge"), &["Error:", "too large"]);
}

#[test]
fn the_byte_order_mark_and_the_line_ends_are_kept() {
    let ws = Workspace::new();
    for end in ["\r\n", "\r", "\n"] {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', end));
        fs::write(ws.path("a.csv"), saved("a\nb\n")).unwrap();
        assert_eq!(ws.read("a.csv"), "a\nb\n");
        ws.write("a.csv", "c\nd\n");
        ws.append("a.csv", "e\nf");
        ws.edit("a.csv", "\nd\ne", "\nD\nE");
        assert_eq!(ws.on_disk("a.csv"), saved("c\nD\nE\nf\n"));
    }

    fs::write(ws.path("mixed.txt"), "a\r\nb\nc\r\nd").unwrap();
    ws.edit("mixed.txt", "c", "$0");
    assert_eq!(ws.on_disk("mixed.txt"), "a\r\nb\n$0\r\nd");
}

#[cfg(unix)]
#[test]
fn hard_links_and_permissions_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let ws = Workspace::new();
    ws.write("run.sh", "one two");
    fs::set_permissions(ws.path("run.sh"), fs::Permissions::from_mode(0o751)).unwrap();
    fs::hard_link(ws.path("run.sh"), ws.path("other.sh")).unwrap();
    ws.write("run.sh", "three");
    assert_eq!(ws.on_disk("other.sh"), "three");
    assert_eq!(crate::harness::mode(&ws.path("run.sh")), 0o751);
}

#[test]
fn agents_that_edit_one_file_at_once_lose_no_edit() {
    let ws = Workspace::new();
    let lines = |word: &str| (0..80).map(|line| format!("{word} {line};\n")).collect::<String>();
    ws.write("a.txt", lines("old"));
    std::thread::scope(|scope| {
        for agent in 0..4 {
            let ws = &ws;
            scope.spawn(move || {
                for line in (agent..80).step_by(4) {
                    let result =
                        ws.edit("a.txt", &format!("old {line};"), &format!("changed {line};"));
                    assert_has(&result, &["replaced"]);
                }
            });
        }
    });
    assert_eq!(ws.on_disk("a.txt"), lines("changed"));
}

#[test]
fn a_name_of_250_bytes_works() {
    let ws = Workspace::new();
    let name = format!("{}.txt", "茶".repeat(82));
    ws.write(&name, "one");
    assert_eq!(copy_in(&ws, &ws.write(&name, "two")), b"one");
    assert_eq!(ws.read(&name), "two");
}

#[test]
fn arguments_of_another_json_type_are_understood_or_named() {
    let ws = Workspace::new();
    ws.write("a.json", json!({"tins": [3]}));
    let written: miniagent::Value = serde_json::from_str(&ws.on_disk("a.json")).unwrap();
    assert_eq!(written, json!({"tins": [3]}));

    ws.write("b.txt", "1\n2\n3");
    let from = |offset| ws.run("read_file", json!({"path": "b.txt", "offset": offset}));
    for offset in [json!(3), json!("3"), json!(3.0)] {
        assert_eq!(from(offset), "3");
    }
    assert_eq!(ws.run("read_file", json!({"path": "b.txt", "column": 3})), "1\n2\n3");
    assert_has(&from(json!("three")), &["Error:", "whole number"]);
    assert_has(&from(json!(4)), &["Error:", "last line is 3"]);
    assert_has(&ws.run("read_file", json!({"path": ["b.txt"]})), &["Error:", "a list"]);
}
