use crate::Shop;
use miniagent::{Value, json};

fn edit(old: &str, new: &str) -> Value {
    json!({"path": "f", "old_text": old, "new_text": new})
}

#[test]
fn an_edit_changes_only_what_it_quotes_and_shows_a_diff() {
    let shop = Shop::with(&[("f", "a\n绿茶\nc\n")]);
    let diff = shop.call("edit_file", edit("绿", "$0 红"));
    let (said, diff) = diff.split_once('\n').unwrap();
    assert!(said.contains("replaced 1 line") && said.contains(".miniagent-copies/"), "{said}");
    assert_eq!(shop.copies(), ["a\n绿茶\nc\n"]);
    assert_eq!(diff, "--- f\n+++ f\n@@ -1,3 +1,3 @@\n a\n-绿茶\n+$0 红茶\n c");
    assert_eq!(shop.text("f"), "a\n$0 红茶\nc\n");
}

#[test]
fn line_endings_and_a_byte_order_mark_survive() {
    for (before, old, new, after) in [
        ("\u{feff}a\r\nb\r\n", "a\nb", "x\ny\nz", "\u{feff}x\r\ny\r\nz\r\n"),
        ("a\r\nb\r\nc\r\n", "\nb", "", "a\r\nc\r\n"),
        ("a\r\nb", "b", "b\nc", "a\r\nb\r\nc"),
        ("a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"),
        ("a\r\nb\nc\r\nd\n", "c", "x", "a\r\nb\nx\r\nd\n"),
    ] {
        let shop = Shop::with(&[("f", before)]);
        shop.call("edit_file", edit(old, new));
        assert_eq!(shop.text("f"), after);
    }
}

#[test]
fn an_ambiguous_quote_is_refused_with_its_lines_unless_all_are_wanted() {
    let shop = Shop::with(&[("f", "due\r\npaid\r\ndue\r\n")]);
    shop.refuses("edit_file", edit("due", "late"), "lines 1, 3.");
    assert_eq!(shop.text("f"), "due\r\npaid\r\ndue\r\n");
    let mut all = edit("due\n", "$0\n");
    all["replace_all"] = json!("true");
    shop.call("edit_file", all);
    assert_eq!(shop.text("f"), "$0\r\npaid\r\n$0\r\n");
}

#[test]
fn matches_that_overlap_are_ambiguous_too() {
    Shop::with(&[("f", "茶\n茶\n茶\n")]).refuses("edit_file", edit("茶\n茶", "x"), "lines 1, 2.");
}

#[test]
fn a_miss_shows_the_nearest_lines_and_changes_nothing() {
    let text = "// Prices\nfn f() {\n\tlet total = price * tins;\n}\n";
    let shop = Shop::with(&[("f", text)]);
    let hint = "\n2| fn f() {\n3| \tlet total = price * tins;\n";
    shop.refuses("edit_file", edit("fn f() {\n    let total = price*tins;", "x"), hint);
    shop.refuses("edit_file", edit("quux", "x"), "nor is anything like it");
    shop.refuses("edit_file", edit("", "x"), "is empty");
    shop.refuses("edit_file", json!({"path": "f", "old_text": "tins"}), "`new_text` is missing");
    shop.refuses("write_file", json!({"path": "f"}), "`content` is missing");
    assert_eq!(shop.text("f"), text);
}

#[test]
fn an_edit_that_would_make_a_huge_file_is_refused() {
    let shop = Shop::with(&[("f", &"a".repeat(100_000))]);
    let mut args = edit("a", &"b".repeat(100_000));
    args["replace_all"] = json!(true);
    shop.refuses("edit_file", args, "too large");
}

#[test]
fn writing_makes_folders_and_replaces_what_was_there() {
    let shop = Shop::with(&[]);
    for content in ["first", ""] {
        shop.call("write_file", json!({"path": "a/b/f", "content": content}));
        assert_eq!(shop.text("a/b/f"), content);
    }
    shop.refuses("write_file", json!({"path": "a", "content": "x"}), "folder");
}

#[test]
fn edits_made_at_once_are_all_kept() {
    let shop = Shop::with(&[("f", "abcdefgh")]);
    std::thread::scope(|scope| {
        for letter in ["a", "b", "c", "d", "e", "f", "g", "h"] {
            let args = edit(letter, &letter.to_uppercase());
            scope.spawn(|| shop.call("edit_file", args));
        }
    });
    assert_eq!(shop.text("f"), "ABCDEFGH");
}

#[cfg(unix)]
#[test]
fn a_change_keeps_links_and_permissions() {
    use std::{fs, os::unix::fs::PermissionsExt};
    let write = json!({"path": "f", "content": "new"});
    let patch = json!({"path": "f", "action": "replace", "old_text": "old", "new_text": "new"});
    let patch = json!({"edits": [patch]});
    for (tool, args) in
        [("edit_file", edit("old", "new")), ("write_file", write), ("apply_patch", patch)]
    {
        let shop = Shop::with(&[("f", "old")]);
        fs::set_permissions(shop.path("f"), fs::Permissions::from_mode(0o750)).unwrap();
        fs::hard_link(shop.path("f"), shop.path("twin")).unwrap();
        shop.call(tool, args);
        assert_eq!([shop.text("f"), shop.text("twin")], ["new", "new"]);
        assert_eq!(shop.path("f").metadata().unwrap().permissions().mode() & 0o777, 0o750);
        assert_eq!(shop.copies(), ["old"]);
    }
}

#[test]
fn a_file_with_bare_cr_endings_is_read_searched_and_edited_like_any_other() {
    let (plain, mac) = (Shop::with(&[("f", "a\nb\nc\nb\n")]), Shop::with(&[("f", "a\rb\rc\rb\r")]));
    for (tool, args) in [
        ("read_file", json!({"path": "f"})),
        ("grep", json!({"pattern": "^b$", "output_mode": "content"})),
        ("edit_file", edit("b", "x")),
        ("edit_file", edit("a\nb", "x\ny\nz")),
    ] {
        let seen = |shop: &Shop| {
            let result = shop.call(tool, args.clone());
            result.lines().filter(|line| !line.contains("copy")).collect::<Vec<_>>().join("\n")
        };
        assert_eq!(seen(&mac), seen(&plain));
    }
    assert_eq!(mac.text("f"), "x\ry\rz\rc\rb\r");
}

#[test]
fn a_rewritten_file_keeps_its_line_endings_and_byte_order_mark() {
    for (before, content, after) in [
        ("\u{feff}a\r\nb\r\n", "x\ny\n", "\u{feff}x\r\ny\r\n"),
        ("a\r\n", "x\r\ny\r\n", "x\r\ny\r\n"),
        ("a\rb\r", "x\ny\n", "x\ry\r"),
        ("a\n", "x\r\n", "x\n"),
        ("a\0b", "x\n", "a\0b"),
    ] {
        let shop = Shop::with(&[("f", before)]);
        shop.call("write_file", json!({"path": "f", "content": content}));
        assert_eq!(shop.text("f"), after);
    }
}

#[test]
fn a_file_that_takes_two_pages_only_for_its_line_numbers_is_not_written_over() {
    let text = "1,due\n".repeat(1000);
    let shop = Shop::with(&[("f", &text)]);
    assert!(shop.call("read_file", json!({"path": "f"})).contains("For more, use offset="));
    shop.refuses("write_file", json!({"path": "f", "content": "1,paid\n"}), "edit_file");
    assert_eq!(shop.text("f"), text);
}
