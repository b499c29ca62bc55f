use super::DraftsOnly;
use miniagent::{Hook, Jail, ToolCall, Value, json};

fn reason(tool: &str, args: Value, only_reads: bool) -> Option<String> {
    let folder = lesson_kit::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("drafts")).unwrap();
    std::fs::write(folder.path().join("orders.csv"), "sencha,4").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("../orders.csv", folder.path().join("drafts/link.csv")).unwrap();

    let mut hook = DraftsOnly { jail: Jail::new(folder.path()).unwrap() };
    let verdict = hook.refuse(&ToolCall::new(tool, args), only_reads);
    verdict.unwrap_or_else(|_| panic!("an Err ends the whole run. Refuse with Ok(Some(reason))"))
}

fn write(name: &str) -> Option<String> {
    reason("write_file", json!({"path": name, "content": "x"}), false)
}

fn rename(from: &str, to: &str) -> Option<String> {
    reason("rename_file", json!({"source": from, "destination": to}), false)
}

#[test]
fn any_call_may_read() {
    let read = reason("read_file", json!({"path": "orders.csv"}), true);
    let sum = reason("calculator", json!({"expression": "1+1"}), true);
    assert!(read.is_none() && sum.is_none(), "when `only_reads` is true, return Ok(None)");
}

#[test]
fn a_write_in_drafts_is_allowed() {
    for name in ["drafts/menu.txt", "drafts/may/menu.txt", "./drafts/menu.txt"] {
        assert!(write(name).is_none(), "{name} is in drafts, but it was refused");
    }
}

#[test]
fn a_write_elsewhere_is_refused_with_a_useful_reason() {
    let reason = write("orders.csv").expect("orders.csv is not in drafts, so refuse it");
    assert!(reason.contains("drafts"), "tell the model that it may write in drafts: {reason:?}");
}

#[test]
fn a_path_that_only_looks_like_drafts_is_refused() {
    for name in ["drafts/../orders.csv", "drafts_final/menu.txt", "old/drafts/menu.txt"] {
        assert!(write(name).is_some(), "{name} is not in drafts, but it was allowed");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_of_drafts_is_refused() {
    let refused = write("drafts/link.csv").is_some();
    assert!(refused, "drafts/link.csv is a link to orders.csv. `real_path` follows links");
}

#[test]
fn each_file_tool_follows_the_rule() {
    for tool in ["edit_file", "append_file", "delete_file", "mkdir"] {
        let is_allowed = |name: &str| reason(tool, json!({"path": name}), false).is_none();
        assert!(is_allowed("drafts/may"), "{tool} was refused in drafts");
        assert!(!is_allowed("orders.csv"), "{tool} was allowed outside drafts");
    }
}

#[test]
fn both_ends_of_a_move_must_be_in_drafts() {
    assert!(rename("drafts/a", "drafts/b").is_none(), "a move within drafts is fine");
    assert!(rename("drafts/a", "menu.txt").is_some(), "check the `destination` too");
    assert!(rename("orders.csv", "drafts/a").is_some(), "this move takes orders.csv away");
}

#[test]
fn any_other_tool_that_writes_is_refused() {
    let refused = reason("send_email", json!({"path": "drafts/menu.txt"}), false).is_some();
    assert!(refused, "send_email was allowed. Only the file tools may write");
}
