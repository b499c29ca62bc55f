use crate::harness::assert_has;
use lesson_kit::{TempDir, tempdir};
use miniagent::{Jail, Tool, Value, json, tools::file_io::FileIo};
use std::{fs, path::PathBuf};

/// The jail is `ws`. Beside it is `ws_other`, with a secret.
struct Workspace(TempDir, FileIo);

impl Workspace {
    fn new() -> Workspace {
        let folder = tempdir().unwrap();
        fs::create_dir(folder.path().join("ws_other")).unwrap();
        fs::write(folder.path().join("ws_other/secret"), "secret").unwrap();
        let tool = FileIo(Jail::new(&folder.path().join("ws")).unwrap());
        Workspace(folder, tool)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("ws").join(name)
    }

    /// `more` is the content or the destination.
    fn run(&self, action: &str, name: &str, more: impl Into<Value>) -> String {
        let more = more.into();
        let args =
            json!({"action": action, "filename": name, "content": more, "destination": more});
        self.1.call(&args).unwrap_or_else(|error| format!("Error: {error}"))
    }
}

#[test]
fn every_action_does_its_job() {
    let ws = Workspace::new();
    assert_eq!(ws.run("list", ".", ()), "(empty folder)");
    ws.run("write", "a/b/订单.txt", "tea ");
    ws.run("append", "a/b/订单.txt", 60);
    ws.run("mkdir", "c", ());
    ws.run("mkdir", "d", ());
    ws.run("move", "a/b/订单.txt", "d/e.txt");
    assert_eq!(ws.run("read", "./d/e.txt", ()), "tea 60");
    ws.run("write", "f.txt", "");
    fs::write(ws.path(".env"), "").unwrap();
    assert_eq!(ws.1.call(&json!({"action": "list"})).unwrap(), "a/\nc/\nd/\nf.txt");
    ws.run("delete", "f.txt", ());
    ws.run("delete", "c", ());
    assert_eq!(ws.run("list", "", ()), "a/\nd/");
}

#[test]
fn a_bad_call_changes_nothing() {
    let ws = Workspace::new();
    ws.run("write", "d/a.txt", "a");
    ws.run("write", "b.txt", "b");
    assert_has(&ws.run("write", "b.txt", ()), &["Error:", "content"]);
    assert_has(&ws.run("append", "new.txt", ()), &["Error:", "content"]);
    assert_has(&ws.run("move", "b.txt", "d/a.txt"), &["Error:", "exists"]);
    assert_has(&ws.run("move", "missing.txt", "new/a.txt"), &["Error:"]);
    assert_has(&ws.run("delete", "d", ()), &["Error:", "not empty"]);
    assert_has(&ws.run("delete", ".", ()), &["Error:", "filename"]);
    assert_has(&ws.run("write", "d", "x"), &["Error:", "folder"]);
    assert!(ws.1.call(&json!({"action": "list", "where": "d"})).is_err());
    assert_has(&ws.run("shred", "b.txt", ()), &["Error:", "delete"]);
    assert_eq!(ws.run("read", "b.txt", ()) + &ws.run("read", "d/a.txt", ()), "ba");
    assert_eq!(ws.run("list", ".", ()), "b.txt\nd/");
}

#[test]
fn only_read_and_list_count_as_reading() {
    let ws = Workspace::new();
    let actions = ["read", "write", "append", "list", "mkdir", "move", "delete"];
    let reading = actions.into_iter().filter(|action| ws.1.only_reads(&json!({"action": action})));
    assert_eq!(Vec::from_iter(reading), ["read", "list"]);
}

#[test]
fn paths_that_leave_or_are_hidden_are_refused() {
    let ws = Workspace::new();
    ws.run("write", "a.txt", "a");
    let absolute = ws.path("b.txt").display().to_string();
    for name in [&absolute, "../ws_other/new", "d/../../x", ".env", ".git/config", "d/.env"] {
        assert_has(&ws.run("write", name, "x"), &["Error:", "inside the workspace"]);
        assert_has(&ws.run("move", "a.txt", name), &["Error:", "inside the workspace"]);
    }
    assert_eq!(fs::read_dir(ws.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_may_not_lead_out_or_to_a_dot_file() {
    let ws = Workspace::new();
    let link = |target, name| std::os::unix::fs::symlink(target, ws.path(name)).unwrap();
    fs::write(ws.path(".env"), "key").unwrap();
    ws.run("write", "a.txt", "a");
    link("../ws_other", "out");
    link("../ws_other/new", "dangling");
    link(".env", "settings");
    link("a.txt", "alias");
    assert_has(&ws.run("read", "out/secret", ()), &["Error:", "outside"]);
    assert_has(&ws.run("write", "dangling", "x"), &["Error:", "broken link"]);
    assert_has(&ws.run("read", "settings", ()), &["Error:", "dot-file"]);
    assert_eq!(ws.run("read", "alias", ()), "a");
    ws.run("delete", "alias", ());
    assert_eq!(ws.run("read", "a.txt", ()), "a", "deleting a link leaves its file");
}

#[test]
fn a_huge_file_or_other_text_encoding_is_named() {
    let ws = Workspace::new();
    fs::File::create(ws.path("huge")).unwrap().set_len(20_000_000).unwrap();
    fs::write(ws.path("gbk.txt"), b"\xb2\xe8").unwrap();
    assert_has(&ws.run("read", "huge", ()), &["Error:", "too large"]);
    assert_has(&ws.run("read", "gbk.txt", ()), &["Error:", "UTF-8"]);
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_on_it() {
    let ws = Workspace::new();
    assert!(std::process::Command::new("mkfifo").arg(ws.path("p")).status().unwrap().success());
    for action in ["read", "write", "append"] {
        assert_has(&ws.run(action, "p", "x"), &["Error:", "pipe"]);
    }
}

#[test]
fn append_refuses_another_encoding_and_keeps_line_ends() {
    let ws = Workspace::new();
    for bytes in [&b"\xb2\xe8"[..], b"\xff\xfea\0", b"a\0b\0"] {
        fs::write(ws.path("old.txt"), bytes).unwrap();
        assert_has(&ws.run("append", "old.txt", "tea"), &["Error:", "save it as UTF-8"]);
        assert_eq!(fs::read(ws.path("old.txt")).unwrap(), bytes);
    }
    fs::write(ws.path("a.csv"), "\u{feff}a\r\n").unwrap();
    ws.run("append", "a.csv", "b\nc\r\n");
    assert_eq!(fs::read_to_string(ws.path("a.csv")).unwrap(), "\u{feff}a\r\nb\r\nc\r\n");
}

#[test]
fn an_error_says_what_to_do_next() {
    let ws = Workspace::new();
    ws.run("write", "notes/a.txt", "a");
    assert_has(&ws.run("read", "notes/b.txt", ()), &["does not exist", "notes/a.txt"]);
    assert_has(&ws.run("read", "notes", ()), &["folder", "notes/a.txt"]);
    assert_has(&ws.run("list", "notes/a.txt", ()), &["is a file", "Read it"]);
    assert_has(&ws.run("write", "notes/a.txt/b", "x"), &["another name"]);
}

#[test]
fn a_move_goes_into_a_folder_and_makes_a_missing_one() {
    let ws = Workspace::new();
    ws.run("write", "a.txt", "a");
    ws.run("mkdir", "old", ());
    ws.run("move", "a.txt", "old");
    ws.run("move", "old/a.txt", "new/b.txt");
    assert_eq!(ws.run("read", "new/b.txt", ()), "a");
}

#[test]
fn a_failed_write_leaves_no_draft() {
    let ws = Workspace::new();
    ws.run("mkdir", "d", ());
    assert!(miniagent::files::replace(&ws.path("d"), "x").is_err());
    assert_eq!(fs::read_dir(ws.path("")).unwrap().count(), 1);
}
