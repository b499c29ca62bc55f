use crate::Shop;
use miniagent::{Value, json};

fn shop() -> Shop {
    Shop::with(&[("menu", "sencha\nassam\n"), ("old", "gone\n")])
}

fn good_edits() -> Vec<Value> {
    vec![
        json!({"path": "menu", "action": "replace", "old_text": "sencha", "new_text": "matcha"}),
        json!({"path": "./menu", "action": "delete", "old_text": "assam\n"}),
        json!({"path": "old", "action": "delete"}),
        json!({"path": "new/note", "action": "add", "new_text": "hello\n"}),
    ]
}

#[track_caller]
fn assert_untouched(shop: &Shop) {
    assert_eq!([shop.text("menu"), shop.text("old")], ["sencha\nassam\n", "gone\n"]);
    assert_eq!(shop.call("list_dir", json!({})), "menu\nold");
}

#[test]
fn a_patch_adds_replaces_and_deletes_and_a_dry_run_shows_the_same_diff() {
    let shop = shop();
    let preview = shop.call("apply_patch", json!({"edits": good_edits(), "dry_run": true}));
    assert_untouched(&shop);
    let diff = shop.call("apply_patch", json!({"edits": good_edits()}));
    assert!(diff.ends_with(preview.strip_prefix("Dry run: nothing was changed.").unwrap()));
    assert_eq!(shop.copies(), ["sencha\nassam\n", "gone\n"]);
    assert!(diff.contains("-sencha\n-assam\n+matcha\n--- old\n+++ /dev/null"), "{diff}");
    assert_eq!([shop.text("menu"), shop.text("new/note")], ["matcha\n", "hello\n"]);
    assert!(!shop.path("old").exists());
}

#[test]
fn one_bad_edit_stops_them_all() {
    let shop = shop();
    for (bad, cause) in [
        (json!({"path": "menu", "action": "add", "new_text": "x"}), "already exists"),
        (json!({"path": "menu", "action": "replace", "new_text": "x"}), "`old_text` is missing"),
        (json!({"path": "menu", "action": "delete", "old_text": "sencha"}), "not in the file"),
        (json!({"path": "old", "action": "delete"}), "no file"),
        (json!({"path": "menu", "action": "rename"}), "Use one of"),
        (json!({"path": "menu", "action": "delete", "old_string": "matcha"}), "no argument"),
        (json!({"path": "a.docx", "action": "add", "new_text": "x"}), "plain text"),
        (json!("menu"), "Edit 5: `path` is missing"),
    ] {
        shop.refuses("apply_patch", json!({"edits": ([good_edits(), vec![bad]].concat())}), cause);
        assert_untouched(&shop);
    }
    shop.refuses("apply_patch", json!({"edits": []}), "a list of 1 to");
    shop.refuses("apply_patch", json!({"edits": good_edits(), "dry_run": "maybe"}), "true or");
    assert_untouched(&shop);
}

#[test]
fn a_write_that_fails_puts_the_earlier_files_back() {
    let shop = shop();
    let mut edits = good_edits();
    // This is fine in memory, but on disk `new/note` cannot be both a file and a folder.
    edits.push(json!({"path": "new/note/inner", "action": "add", "new_text": "x"}));
    shop.refuses("apply_patch", json!({"edits": edits}), "cannot write \"new/note/inner\"");
    assert_untouched(&shop);
}

#[cfg(unix)]
#[test]
fn a_link_and_its_file_are_edited_as_one_and_deleting_the_link_is_refused() {
    let shop = shop();
    std::os::unix::fs::symlink("menu", shop.path("link")).unwrap();
    let through_link = json!({"path": "link", "action": "delete", "old_text": "assam\n"});
    shop.call("apply_patch", json!({"edits": [good_edits()[0], through_link]}));
    shop.refuses("apply_patch", json!({"edits": [{"path": "link", "action": "delete"}]}), "a link");
    assert_eq!(shop.text("menu"), "matcha\n");
}

#[test]
fn a_delete_that_quotes_in_the_wrong_argument_does_not_take_the_file() {
    let shop = Shop::with(&[("f", "assam\nsencha\n")]);
    let edits = json!([{"path": "f", "action": "delete", "new_text": "assam\n"}]);
    shop.refuses("apply_patch", json!({"edits": edits}), "`old_text`");
    assert_eq!(shop.text("f"), "assam\nsencha\n");
}

#[test]
fn a_list_sent_as_a_string_is_understood_and_line_ends_are_kept() {
    let shop = Shop::with(&[("f", "\u{feff}a\r\nb\r\n")]);
    let edits =
        json!([{"path": "f", "action": "replace", "old_text": "a\n", "new_text": "x\ny\n"}]);
    shop.call("apply_patch", json!({"edits": edits.to_string(), "dry_run": "False"}));
    assert_eq!(shop.text("f"), "\u{feff}x\r\ny\r\nb\r\n");
    shop.refuses("apply_patch", json!({"edits": "f"}), "list");
}
