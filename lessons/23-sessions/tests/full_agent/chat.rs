//! What a person sees and types.

use crate::tmux::{Tmux, allow};
use crate::{User, assert_has, script, task_and_step, write};
use lesson_kit::{Scripted, call, calls, say, with_usage};
use miniagent::json;
use std::fs;
use std::sync::{Mutex, mpsc};

fn last_message(user: &User) -> String {
    user.model.requests().pop().unwrap().messages.pop().unwrap().content
}

#[test]
#[ignore = "needs tmux"]
fn a_refusal_in_words_then_an_edit_then_an_undo() {
    let edit =
        |new| call("edit_file", json!({"path": "a.txt", "old_text": "tea", "new_text": new}));
    let user = User::new(script([("Go", vec![edit("tea-"), edit("-tea"), say("Changed.")])]));
    let file = user.project.join("a.txt");
    write(&file, "tea\n");

    let tmux = Tmux::start(&user, &[]);
    tmux.answer("You>", "Go");
    tmux.answer(&format!("+tea-\n{}", allow("edit_file")), "no, put the separator first");
    tmux.wait_for("+-tea");
    assert!(last_message(&user).ends_with("no, put the separator first"));
    tmux.answer("instead:", "y");
    tmux.wait_for("Changed.");
    assert_eq!(fs::read_to_string(&file).unwrap(), "-tea\n");

    tmux.answer("You>", "undo");
    tmux.wait_for("[Undo] a.txt: put back");
    assert_eq!(fs::read_to_string(&file).unwrap(), "tea\n");
}

#[test]
#[ignore = "needs tmux"]
fn a_file_made_while_its_question_waits_is_not_overwritten_unseen() {
    let steps =
        vec![call("write_file", json!({"path": "a.txt", "content": "tea\n"})), say("Left.")];
    let user = User::new(script([("Go", steps)]));
    let tmux = Tmux::start(&user, &[]);
    tmux.answer("You>", "Go");
    tmux.wait_for_end("instead:");
    write(&user.project.join("a.txt"), "mine\n");
    tmux.answer("instead:", "y");

    tmux.wait_for("The file has changed");
    tmux.answer(&format!("  -mine\n  +tea\n{}", allow("write_file")), "n");
    tmux.wait_for("Left.");
    assert_eq!(fs::read_to_string(user.project.join("a.txt")).unwrap(), "mine\n");
}

#[test]
#[ignore = "needs tmux"]
fn the_screen_shows_the_model_a_clock_live_output_and_the_tokens() {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    let user = User::new(Scripted::from_fn(move |request| {
        if task_and_step(request).1 > 0 {
            return Ok(with_usage(say("Brewed."), 7900, 100));
        }
        released.lock().unwrap().recv()?;
        let command = "echo first; until [ -e go ]; do sleep 0.1; done; echo second";
        Ok(with_usage(call("exec", json!({"command": command})), 1000, 20))
    }));

    let tmux = Tmux::start(&user, &["--yes"]);
    tmux.wait_for(&format!("[Model] scripted\n[Files] {}", user.project.display()));
    tmux.answer("You>", "Brew");
    tmux.wait_for("working…");
    release.send(()).unwrap();

    assert!(!tmux.wait_for("  | first").contains("| second"));
    write(&user.project.join("go"), "");
    let screen = tmux.wait_for_end("You>");
    assert_has(&screen, "  | first\n  | second\n[Observe] exec echo first;");
    assert_has(
        &screen,
        "[Tokens] 8900 read and 120 written in this session. The context is 25% full",
    );
    assert!(!screen.contains("working…"), "{screen}");
}

#[test]
#[ignore = "needs tmux"]
fn each_result_is_one_line_that_names_its_call() {
    let reads = ["a.txt", "b.txt"].map(|path| ("read_file", json!({"path": path})));
    let user = User::new(script([("Go", vec![calls(reads), say("Read.")])]));
    write(&user.project.join("a.txt"), &"tea\r\n".repeat(197));

    let tmux = Tmux::start(&user, &[]);
    tmux.answer("You>", "Go");
    let screen = tmux.wait_for("Read.");
    assert_has(&screen, "[Observe] read_file a.txt: 197 lines\n[Observe] read_file b.txt: Error:");
}

#[test]
#[ignore = "needs tmux"]
fn commands_work_with_or_without_a_slash_and_never_reach_the_model() {
    let user = User::new(script([]));
    let tmux = Tmux::start(&user, &[]);
    for (line, reply) in [
        ("/help", "put back what"),
        ("/cost", "[Tokens] 0 read"),
        ("UNDO", "nothing to undo"),
        ("/model", "there is no command /model"),
        ("/exit", "status 0"),
    ] {
        tmux.answer("You>", line);
        tmux.wait_for(reply);
    }
    assert!(user.server.received().is_empty());
}

#[test]
#[ignore = "needs tmux"]
fn the_history_outlives_the_program_and_a_backslash_adds_a_line() {
    let user = User::new(script([("Count", vec![say("Twelve.")]), ("Fix", vec![say("Fixed.")])]));
    user.run(&["Count the tins"]);
    let tmux = Tmux::start(&user, &["--continue"]);
    tmux.press("Up");
    tmux.wait_for_end("You> Count the tins");
    tmux.press("C-u");

    tmux.answer("You>", "Fix this:\\");
    tmux.answer("...>", "  total = 0");
    tmux.wait_for("Fixed.");
    assert_eq!(last_message(&user), "Fix this:\n  total = 0");
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_ends_a_command_and_the_chat_goes_on() {
    let steps = vec![call("exec", json!({"command": "echo begun; sleep 600"}))];
    let user = User::new(script([("Go", steps), ("Hi", vec![say("Hello")])]));
    let tmux = Tmux::start(&user, &["--yes"]);
    tmux.answer("You>", "Go");
    tmux.wait_for("  | begun");
    tmux.press("C-c");
    tmux.wait_for("the command was cancelled");
    tmux.answer("You>", "Hi");
    tmux.wait_for("Hello");
}
