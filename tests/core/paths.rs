//! Which paths the file tools may touch.

use crate::harness::{Workspace, assert_has};
use miniagent::json;
use std::fs;

#[test]
fn paths_that_leave_or_are_hidden_are_refused() {
    let ws = Workspace::new();
    ws.write("a.txt", "a");
    let outside = ws.folder.path().join("ws_other/new").display().to_string();
    for name in [&outside, "../ws_other/new", "d/../../x", ".env", ".git/config", "d/.env"] {
        assert_has(&ws.write(name, "x"), &["Error:", "inside the workspace"]);
        assert_has(&ws.rename("a.txt", name), &["Error:", "inside the workspace"]);
    }
    assert_eq!(fs::read_dir(ws.path("")).unwrap().count(), 1);
    assert_eq!(ws.read(&ws.path("a.txt").display().to_string()), "a");
}

#[test]
fn a_secret_is_closed_in_every_folder_and_in_any_letter_case() {
    let ws = Workspace::new();
    let secrets = ["credentials.json", "a/prod.env", "a/b/Server.PEM", "id_rsa", "secrets/db.txt"];
    for name in secrets.into_iter().chain(["aws_credentials.csv", "a/client_secret_1.json"]) {
        fs::create_dir_all(ws.path(name).parent().unwrap()).unwrap();
        fs::write(ws.path(name), "KEY").unwrap();
        assert_has(&ws.read(name), &["Error:", "secrets"]);
        assert_has(&ws.rename(name, "open.txt"), &["Error:", "secrets"]);
    }
    assert_eq!(ws.run("list_dir", json!({})), "a/");
    assert_has(&ws.run("list_dir", json!({"path": "secrets"})), &["Error:", "secrets"]);

    for ordinary in ["credentials.py", "environment.md", "keys.txt", "id_rsa.pub"] {
        assert_has(&ws.write(ordinary, "x"), &["created"]);
    }
}

#[cfg(unix)]
#[test]
fn links_may_not_lead_out_or_to_a_dot_file() {
    let ws = Workspace::new();
    let link = |target, name| std::os::unix::fs::symlink(target, ws.path(name)).unwrap();
    fs::write(ws.path(".env"), "key").unwrap();
    ws.write("a.txt", "a");
    link("../ws_other", "out");
    link("../ws_other/new", "dangling");
    link(".env", "settings");
    link("a.txt", "alias");
    assert_has(&ws.read("out/secret"), &["Error:", "outside"]);
    assert_has(&ws.write("dangling", "x"), &["Error:", "broken link"]);
    assert_has(&ws.read("settings"), &["Error:", "dot-file"]);
    assert_eq!(ws.read("alias"), "a");
    ws.delete("alias");
    assert_eq!(ws.read("a.txt"), "a", "deleting a link leaves its file");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_refused_without_waiting_on_it() {
    let ws = Workspace::new();
    assert!(std::process::Command::new("mkfifo").arg(ws.path("p")).status().unwrap().success());
    for result in [ws.read("p"), ws.write("p", "x"), ws.append("p", "x"), ws.delete("p")] {
        assert_has(&result, &["Error:", "pipe"]);
    }
}

#[cfg(windows)]
#[test]
fn a_name_that_windows_treats_specially_is_refused() {
    let ws = Workspace::new();
    for name in ["CON", "nul.txt", "d/Com1", "a.txt:stream", "a.txt.", "prod.env ", "d./a.txt"] {
        assert_has(&ws.write(name, "x"), &["Error:", "Windows"]);
    }
    assert_has(&ws.write("console.txt", "x"), &["created"]);
}

#[test]
fn a_shown_path_starts_at_the_workspace_and_uses_slashes() {
    let ws = Workspace::new();
    ws.write("a.txt", "a");
    assert_eq!(ws.rename("a.txt", "d/e/b.txt"), "a.txt: moved to d/e/b.txt");
    assert_eq!(ws.run("list_dir", json!({"path": "d/e/"})), "d/e/b.txt");
}

#[cfg(target_os = "linux")]
#[test]
fn an_error_shows_how_an_accent_is_stored() {
    let ws = Workspace::new();
    ws.write("cafe\u{301}.txt", "a");
    assert_has(&ws.read("caf\u{e9}.txt"), &["does not exist", r"cafe\u{301}.txt"]);
}

#[test]
fn a_rename_may_change_only_letter_case() {
    let ws = Workspace::new();
    ws.write("menu.txt", "a");
    assert_has(&ws.rename("menu.txt", "menu.txt"), &["Error:", "exists"]);
    assert_eq!(ws.rename("menu.txt", "Menu.txt"), "menu.txt: moved to Menu.txt");
    assert_eq!(ws.run("list_dir", json!({})), "Menu.txt");
}
