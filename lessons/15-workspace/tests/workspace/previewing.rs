use crate::Shop;
use lesson_workspace::{changed_paths, preview};
use miniagent::{Result, ToolCall, Value, json};

fn shop() -> Shop {
    Shop::with(&[("menu", "sencha\nassam\n"), ("old/note", "gone\n"), ("logo.png", "\0\0")])
}

fn look(shop: &Shop, tool: &str, args: &Value) -> Result<Option<String>> {
    preview(&shop.jail, &ToolCall::new(tool, args.clone()))
}

#[test]
fn a_preview_gives_the_diff_and_changes_nothing() {
    let edit = json!({"path": "menu", "old_text": "assam", "new_text": "x"});
    let patch = json!({"path": "menu", "action": "replace", "old_text": "assam", "new_text": "x"});
    for (tool, args) in [
        ("edit_file", &edit),
        ("apply_patch", &json!({"edits": [patch]})),
        ("write_file", &json!({"path": "./menu", "content": "sencha\nx\n"})),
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
fn every_tool_that_changes_files_has_a_preview_and_names_its_paths() {
    let add = |path| json!({"path": path, "action": "add", "new_text": "x"});
    let to = |destination| json!({"source": "menu", "destination": destination});
    for (tool, args, wanted, paths) in [
        ("append_file", json!({"path": "menu", "line": "x"}), " assam\n+x\n", "menu"),
        ("write_file", json!({"path": ".keep", "content": "x"}), "--- /dev/null\n", ".keep"),
        ("delete_file", json!({"path": "old/note"}), "-gone\n", "old/note"),
        ("delete_file", json!({"path": "logo.png"}), "2 bytes", "logo.png"),
        ("rename_file", to("m"), r#""menu" to "m""#, "menu m"),
        ("rename_file", to("old"), r#"to "old/menu""#, "menu old/menu"),
        ("mkdir", json!({"path": "new"}), r#"folder "new""#, "new"),
        ("apply_patch", json!({"edits": [add("a"), add("b")]}), "+++ b", "a b"),
    ] {
        let shop = shop();
        let diff = look(&shop, tool, &args).unwrap().unwrap();
        assert!(diff.contains(wanted), "{diff}");
        let paths = Vec::from_iter(paths.split(' ').map(|name| shop.path(name)));
        assert_eq!(changed_paths(&shop.jail, &ToolCall::new(tool, args.clone())), paths);
        assert!(!shop.call(tool, args).starts_with("Error"));
    }
}

#[test]
fn a_preview_refuses_what_the_tool_refuses() {
    for (tool, args) in [
        ("write_file", json!({"path": ".env", "content": "x"})),
        ("write_file", json!({"path": "old", "content": "x"})),
        ("write_file", json!({"path": "menu/inner", "content": "x"})),
        ("write_file", json!({"path": "new.xlsx", "content": "x"})),
        ("write_file", json!({"path": "menu"})),
        ("append_file", json!({"path": "none", "line": "x"})),
        ("edit_file", json!({"path": "menu", "old_text": "a", "new_text": "x"})),
        ("apply_patch", json!({"edits": [{"path": "none", "action": "delete"}]})),
        ("delete_file", json!({"path": "none"})),
        ("delete_file", json!({"path": "old"})),
        ("mkdir", json!({"path": "menu"})),
        ("rename_file", json!({"source": "menu", "destination": "old/note"})),
        ("rename_file", json!({"source": "none", "destination": "new"})),
    ] {
        let shop = shop();
        look(&shop, tool, &args).expect_err(&args.to_string());
        shop.refuses(tool, args, "");
    }
}

#[test]
fn a_call_that_changes_no_file_has_no_preview() {
    let edits = json!([{"path": "menu", "action": "delete"}]);
    for (tool, args) in [
        ("read_file", json!({"path": "menu"})),
        ("apply_patch", json!({"edits": edits, "dry_run": true})),
        ("exec", json!({"command": "ls"})),
    ] {
        let shop = shop();
        assert_eq!(look(&shop, tool, &args).unwrap(), None);
        assert!(changed_paths(&shop.jail, &ToolCall::new(tool, args)).is_empty());
    }
}

#[test]
fn edits_in_a_very_long_line_give_a_short_diff_that_shows_each_of_them() {
    let long = "绿茶,".repeat(150_000);
    let short = "绿茶,".repeat(300);
    let shop = Shop::with(&[
        ("one", &format!("{long}due{long}")),
        ("f", &format!("first\n{short}due{short}due{short}\n")),
    ]);
    for (path, edits) in [("one", 1), ("f", 2)] {
        let args =
            json!({"path": path, "old_text": "due", "new_text": "PAID", "replace_all": true});
        let diff = look(&shop, "edit_file", &args).unwrap().unwrap();
        assert!(diff.len() < 3000 && !diff.contains('\u{fffd}'), "{} bytes", diff.len());
        assert_eq!([diff.matches(",due绿").count(), diff.matches(",PAID绿").count()], [edits; 2]);
    }

    // What is new is never left out.
    let args = json!({"path": "f", "old_text": "first", "new_text": "x".repeat(5000)});
    assert!(look(&shop, "edit_file", &args).unwrap().unwrap().contains(&"x".repeat(5000)));
}
