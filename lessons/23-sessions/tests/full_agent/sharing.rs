//! One keyboard for a parent and its children, and one data folder for two terminals.

use crate::{User, assert_has, script, task_and_step, tmux::Tmux};
use lesson_kit::{Scripted, call, calls, say};
use miniagent::json;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

/// "Draft" starts `children` subagents. Each writes a file, but only after a `send`.
fn user_with_slow_children(children: usize) -> (User, Sender<()>) {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    let model = Scripted::from_fn(move |request| {
        Ok(match task_and_step(request) {
            ("Draft", 0) => {
                calls((1..=children).map(|n| ("spawn", json!({"task": format!("list{n}.md")}))))
            }
            ("Draft", _) => say("They have started."),
            (name, 0) if name.starts_with("list") => {
                released.lock().unwrap().recv()?;
                call("write_file", json!({"path": name, "content": "Jasmine\n"}))
            }
            (name, _) if name.starts_with("list") => say("Written."),
            (task, _) => say(&format!("Heard: {}", task.lines().last().unwrap())),
        })
    });
    (User::new(model), release)
}

/// Leaves the user at the prompt, with the questions of all the children waiting.
fn wait_for_questions<'a>(user: &'a User, release: &Sender<()>, children: usize) -> Tmux<'a> {
    let tmux = Tmux::start(user, &[]);
    tmux.answer("You>", "Draft");
    tmux.wait_for("They have started.");
    tmux.wait_for_end("You>");
    for _ in 0..children {
        release.send(()).unwrap();
    }
    for number in 1..=children {
        tmux.wait_for(&format!("sub-{number} (list{number}.md) needs your approval"));
    }
    tmux
}

#[test]
#[ignore = "needs tmux"]
fn a_line_typed_at_the_prompt_never_answers_a_childs_question() {
    let (user, release) = user_with_slow_children(1);
    let tmux = wait_for_questions(&user, &release, 1);

    tmux.answer("You>", "y");
    tmux.wait_for_end("for sub-1 (list1.md)? [y]es, [a]lways for any write_file call, [n]o, or say what to do instead:");
    assert!(!user.project.join("list1.md").exists());

    tmux.answer("instead:", "n");
    tmux.wait_for("Heard: y");
    tmux.wait_for("sub-1 (list1.md) is done");
    tmux.answer("You>", "");
    tmux.wait_for("[Not run, as the user refused: write_file]");
    assert!(!user.project.join("list1.md").exists());
}

#[test]
#[ignore = "needs tmux"]
fn questions_come_one_at_a_time_and_always_answers_those_that_wait() {
    let (user, release) = user_with_slow_children(3);
    let tmux = wait_for_questions(&user, &release, 3);
    tmux.answer("You>", "");
    tmux.answer("instead:", "a");

    let mut screen = String::new();
    for number in 1..=3 {
        screen = tmux.wait_for(&format!("sub-{number} (list{number}.md) is done"));
        assert!(user.project.join(format!("list{number}.md")).exists());
    }
    assert_eq!(screen.matches("Allow write_file").count(), 1);
}

#[test]
#[ignore = "needs tmux"]
fn ctrl_c_at_one_question_ends_them_all_and_so_does_leaving() {
    let (user, release) = user_with_slow_children(2);
    let tmux = wait_for_questions(&user, &release, 2);
    tmux.answer("You>", "");
    tmux.wait_for_end("instead:");
    tmux.press("C-c");
    tmux.answer("You>", "exit");
    assert_eq!(tmux.wait_for("status 0").matches("Allow write_file").count(), 1);

    let tmux = wait_for_questions(&user, &release, 2);
    tmux.answer("You>", "exit");
    assert!(!tmux.wait_for("status 0").contains("Allow"));
    assert_eq!(user.project.read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs tmux"]
fn two_terminals_use_two_sessions_and_the_list_works_meanwhile() {
    let user = User::new(script([("Hi", vec![say("Hello")])]));
    let stock = Tmux::start(&user, &["--session", "stock"]);
    let accounts = Tmux::start(&user, &["--session", "accounts"]);
    for tmux in [&stock, &accounts] {
        tmux.answer("You>", "Hi");
        tmux.wait_for("Hello");
    }

    assert_eq!(user.run(&["--list"]).stdout.matches("2 messages  Hi").count(), 2);
    let third = user.run(&["--session", "stock", "Hi"]);
    assert_eq!(third.status, 2);
    assert_has(&third.stderr, "session stock is open in another program");
}
