//! A day's work in the user's own repository, with the program that they installed.

use crate::{User, assert_has, finish, script, tmux::Tmux, tmux::allow, write};
use lesson_kit::{Scripted, call, say};
use lesson_runner::project::{Template, create};
use miniagent::json;
use std::path::{Path, PathBuf};
use std::{fs, sync::Arc};

/// What `cargo lesson new DIR --full` and `cargo install` do. The build shares this checkout's
/// target folder, so that most crates are not compiled again.
fn install(home: &Path) -> PathBuf {
    let source = home.join("shop-agent");
    create(&source, Template::Full).unwrap();

    let target = lesson_kit::root().join("target");
    let mut cargo = lesson_runner::cargo();
    cargo.args(["install", "--locked", "--offline", "--debug", "--path"]).arg(&source);
    cargo.arg("--root").arg(home).arg("--target-dir").arg(target);
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    fs::remove_dir_all(source).unwrap();
    home.join("bin/shop-agent")
}

fn git(user: &User, arguments: &[&str]) -> String {
    let mut git = user.command("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
    let run = finish(&mut git, "");
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

fn make_repository(user: &User) {
    let test = "got=$(sh total.sh 12 3)\necho \"12 tins at 3: $got\" | tee test.log\n\
        if [ \"$got\" = 36 ]; then echo PASSED; else echo FAILED; exit 1; fi\n";
    for (name, text) in [
        ("total.sh", "# The price of an order.\necho $(($1 + $2))\n"),
        ("test.sh", test),
        (".gitignore", ".env\n"),
        (".env", "this is the project's secret, and not a setting\n"),
        ("AGENTS.md", "Test with sh test.sh\n"),
        ("docs/README.md", "The shop's papers.\n"),
    ] {
        write(&user.project.join(name), text);
    }
    git(user, &["init", "--quiet"]);
    git(user, &["add", "."]);
    git(user, &["commit", "--quiet", "-m", "Open the shop"]);
}

fn model() -> Arc<Scripted> {
    let fix = vec![
        call("exec", json!({"command": "sh test.sh"})),
        call("edit_file", json!({"path": "total.sh", "old_text": "+", "new_text": "*"})),
        call("exec", json!({"command": "git log --format=%s\nsh test.sh"})),
        call("write_file", json!({"path": ".git/hooks/pre-commit", "content": "sh test.sh\n"})),
        call("write_file", json!({"path": ".gitignore", "content": ".env\ntest.log\n"})),
        call("spawn", json!({"task": "Describe the fix", "label": "notes", "folder": "docs"})),
        call("subagent_wait", json!({"task_id": "sub-1"})),
        say("The total is fixed."),
    ];
    let describe = vec![
        call("write_file", json!({"path": "changes.md", "content": "Totals multiply.\n"})),
        say("I wrote changes.md."),
    ];
    script([("Fix", fix), ("Describe", describe), ("Thanks", vec![say("You are welcome.")])])
}

#[test]
#[ignore = "needs tmux and git, and builds a project"]
fn the_installed_agent_fixes_a_bug_in_a_git_repository_and_leaves_nothing_else() {
    let mut user = User::new(model());
    user.program = install(user.home.path());
    make_repository(&user);

    let tmux = Tmux::start(&user, &[]);
    tmux.answer("You>", "Fix the total");
    tmux.answer(&format!("command: sh test.sh\n{}", allow("exec")), "y");
    tmux.wait_for("  | 12 tins at 3: 15\n  | FAILED");

    // The diff is on the screen before the file has changed.
    let screen = tmux.wait_for_end(&allow("edit_file"));
    assert_has(&screen, "[Act] edit_file total.sh");
    assert_has(&screen, "  -echo $(($1 + $2))\n  +echo $(($1 * $2))");
    assert_eq!(git(&user, &["diff"]), "");
    tmux.answer("instead:", "y");

    tmux.answer(&format!("  | git log --format=%s\n  | sh test.sh\n{}", allow("exec")), "y");
    tmux.wait_for("  | Open the shop\n  | 12 tins at 3: 36\n  | PASSED");

    // The write inside .git is refused with no question, so the next one is about .gitignore.
    tmux.answer(&format!("  +test.log\n{}", allow("write_file")), "y");
    tmux.wait_for("+Totals multiply.\nAllow write_file for sub-1 (notes)?");
    tmux.answer("instead:", "y");
    let screen = tmux.wait_for("The total is fixed.");
    assert_has(
        &screen,
        "[Act] write_file .git/hooks/pre-commit\n[Observe] write_file .git/hooks/pre-commit: Error:",
    );
    tmux.answer("You>", "exit");
    tmux.wait_for("status 0");

    let tmux = Tmux::start(&user, &["--continue"]);
    tmux.wait_for("[You asked] Fix the total\n[Answer] The total is fixed.");
    tmux.answer("You>", "Thanks");
    tmux.wait_for("You are welcome.");
    tmux.answer("You>", "exit");
    tmux.wait_for("status 0");

    let requests = user.model.requests();
    assert_eq!(requests.last().unwrap().messages[1].content, "Fix the total");
    for request in &requests {
        assert_has(&request.messages[0].content, "Test with sh test.sh");
    }
    assert_eq!(
        git(&user, &["status", "--porcelain", "--ignored"]),
        " M .gitignore\n M total.sh\n?? docs/changes.md\n!! .env\n!! .miniagent-copies/\n!! test.log\n"
    );
    assert!(!user.project.join(".git/hooks/pre-commit").exists());
    assert!(user.home.path().join(".local/share/shop-agent/sessions.db").exists());
}
