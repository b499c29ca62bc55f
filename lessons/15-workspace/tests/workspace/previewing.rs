use crate::Shop;
use lesson_workspace::preview;
use miniagent::{Result, ToolCall, Value, json, tools::file_io::FileIo};

fn shop() -> Shop {
    let mut shop = Shop::with(&[("menu", "sencha\nassam\n"), ("old/note", "gone\n")]);
    shop.tools.add(FileIo(shop.jail.clone()));
    shop
}

fn look(shop: &Shop, tool: &str, args: &Value) -> Result<Option<String>> {
    preview(&shop.jail, &ToolCall::new(tool, args.clone()))
}

#[test]
fn a_preview_gives_the_diff_and_changes_nothing() {
    let edit = json!({"path": "menu", "action": "replace", "old_text": "assam", "new_text": "x"});
    let write = json!({"action": "write", "filename": "./menu", "content": "sencha\nx\n"});
    for (tool, args) in [
        ("edit_file", &edit),
        ("apply_patch", &json!({"edits": [edit]})),
        ("write_file", &write),
        ("file_io", &write),
    ] {
        let shop = shop();
        let seen = look(&shop, tool, args).unwrap().unwrap();
        assert_eq!(seen, "--- menu\n+++ menu\n@@ -1,2 +1,2 @@\n sencha\n-assam\n+x\n");
        assert_eq!(shop.text("menu"), "sencha\nassam\n");

        shop.call(tool, args.clone());
        assert_eq!(shop.text("menu"), "sencha\nx\n");
    }
}

#[test]
fn every_writing_action_of_file_io_has_a_preview() {
    for (args, wanted) in [
        (json!({"action": "append", "filename": "menu", "content": "x\n"}), " assam\n+x\n"),
        (json!({"action": "append", "filename": "new", "content": "x\n"}), "--- /dev/null\n"),
        (json!({"action": "delete", "filename": "old/note"}), "+++ /dev/null\n"),
        (json!({"action": "move", "filename": "menu", "destination": "m"}), r#""menu" to "m""#),
        (json!({"action": "move", "filename": "menu", "destination": "old"}), r#"to "old/menu""#),
        (json!({"action": "mkdir", "filename": "new"}), r#"mkdir "new""#),
    ] {
        let shop = shop();
        let diff = look(&shop, "file_io", &args).unwrap().unwrap();
        assert!(diff.contains(wanted), "{diff}");
        assert!(!shop.call("file_io", args).starts_with("Error"));
    }
}

#[test]
fn a_preview_refuses_what_the_tool_refuses() {
    for (tool, args) in [
        ("write_file", json!({"path": ".env", "content": "x"})),
        ("write_file", json!({"path": "old", "content": "x"})),
        ("write_file", json!({"path": "menu/inner", "content": "x"})),
        ("write_file", json!({"path": "menu"})),
        ("edit_file", json!({"path": "menu", "old_text": "a", "new_text": "x"})),
        ("apply_patch", json!({"edits": [{"path": "none", "action": "delete"}]})),
        ("file_io", json!({"action": "write", "filename": ".gitignore", "content": "x"})),
        ("file_io", json!({"action": "write", "filename": "old", "content": "x"})),
        ("file_io", json!({"action": "write", "filename": "menu"})),
        ("file_io", json!({"action": "delete", "filename": "none"})),
        ("file_io", json!({"action": "delete", "filename": "old"})),
        ("file_io", json!({"action": "mkdir", "filename": "menu"})),
        ("file_io", json!({"action": "move", "filename": "menu", "destination": "old/note"})),
    ] {
        let shop = shop();
        let reason = look(&shop, tool, &args).expect_err(&args.to_string()).to_string();
        shop.refuses(tool, args, if tool == "file_io" { "" } else { &reason });
    }
}

#[test]
fn a_call_that_changes_no_file_has_no_preview() {
    for (tool, args) in [
        ("file_io", json!({"action": "list"})),
        ("apply_patch", json!({"edits": [], "dry_run": true})),
        ("exec", json!({"command": "ls"})),
    ] {
        assert_eq!(look(&shop(), tool, &args).unwrap(), None);
    }
}
