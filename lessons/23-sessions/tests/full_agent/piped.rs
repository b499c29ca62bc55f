//! The program with no terminal, as in a script.

use crate::{User, assert_has, finish, script, task_and_step, write};
use lesson_kit::{Scripted, call, say};
use miniagent::json;
use std::fs;

fn echo() -> User {
    User::new(Scripted::from_fn(|request| Ok(say(&format!("Heard {}", task_and_step(request).0)))))
}

#[test]
fn the_first_request_names_the_folder_and_has_at_most_20_tools_and_7000_bytes() {
    let user = echo();
    assert_eq!(user.run(&["Hi"]).stdout, "Heard Hi\n");

    let first = user.server.received().remove(0);
    assert!(first.body.len() <= 7000, "{} bytes", first.body.len());
    assert!(first.json()["tools"].as_array().unwrap().len() <= 20);
    let prompt = &user.model.requests()[0].messages[0].content;
    assert_has(prompt, user.project.to_str().unwrap());
    assert_has(prompt, std::env::consts::OS);
    assert_eq!(user.project.read_dir().unwrap().count(), 0);
}

#[test]
fn continue_takes_the_last_session_of_this_folder_and_shows_its_last_exchange() {
    let user = echo();
    let none = user.run(&["--continue"]);
    assert_eq!(none.status, 2);
    assert_has(&none.stderr, "there is no session to continue in");

    user.run(&["First"]);
    user.run(&["Second"]);
    user.run(&[]); // a chat in which nothing is said
    user.run(&["--workspace", "..", "Elsewhere"]);
    assert_eq!(user.run(&["--list"]).stdout.lines().count(), 3);

    let run = finish(user.command(&user.program).arg("--continue"), "Third\n");
    assert_has(&run.stderr, "[You asked] Second\n[Answer] Heard Second\n");
    assert_eq!(user.model.requests().pop().unwrap().messages[1].content, "Second");
}

#[test]
fn a_session_keeps_its_folder_until_it_is_given_another() {
    let user = echo();
    let (may, june) = (user.project.join("may"), user.project.join("june"));
    write(&may.join("orders.csv"), "1");
    write(&june.join("orders.csv"), "2");
    let files = |arguments: &[&str]| user.run(&[&["--session", "a", "Hi"], arguments].concat());

    files(&["--workspace", "may"]);
    assert_has(&files(&[]).stderr, &format!("[Files] {}\n", may.display()));
    assert_has(&files(&["--workspace", "july"]).stderr, "cannot work in july");
    files(&["--workspace", "june/"]);
    assert_has(&files(&[]).stderr, &format!("[Files] {}\n", june.display()));

    assert_has(&user.run(&["--session", "a", "--delete"]).stdout, "There are no sessions");
    assert_eq!(fs::read_to_string(june.join("orders.csv")).unwrap(), "2");
}

#[test]
fn a_dash_adds_standard_input_to_the_task_and_a_task_may_start_with_a_minus() {
    let user = echo();
    let run = finish(user.command(&user.program).args(["Review this", "-"]), "+tea\n");
    assert_eq!(run.stdout.trim_end(), "Heard Review this\n\n+tea");
    assert_eq!(user.run(&["-5 * 3"]).stdout, "Heard -5 * 3\n");
}

#[test]
fn a_long_session_shows_the_progress_of_its_summary_only_the_first_time() {
    let mut history = Vec::new();
    for number in 0..3000 {
        history.push(json!({"role": "user", "content": format!("Is order {number} packed yet?")}));
        history.push(json!({"role": "assistant", "content": "Yes, it leaves the shop tomorrow."}));
    }
    let user = User::new(Scripted::from_fn(|_| Ok(say("All is packed."))));
    write(&user.project.join("memory.json"), &json!(history).to_string());
    user.run(&["--session", "long", "--import", "memory.json"]);

    let first = user.run(&["--session", "long", "Hi"]);
    assert!(first.stderr.matches("[Compact]").count() > 1, "{}", first.stderr);

    let calls_before = user.model.requests().len();
    let second = user.run(&["--session", "long", "Hi"]);
    assert!(!second.stderr.contains("[Compact]"), "{}", second.stderr);
    assert_eq!(user.model.requests().len(), calls_before + 1);
}

#[test]
fn a_context_with_little_room_for_files_is_a_warning() {
    let user = echo();
    let with = |size| finish(user.command(&user.program).arg("Hi").env("CONTEXT_TOKENS", size), "");
    assert_has(&with("4096").stderr, "set CONTEXT_TOKENS");
    assert!(!with("8192").stderr.contains("CONTEXT_TOKENS"));
}

#[test]
fn file_base_dir_chooses_the_folder_unless_the_command_line_does() {
    let user = echo();
    let papers = user.project.join("papers");
    write(&papers.join("a.txt"), "tea");
    let with = |arguments: &[&str]| {
        finish(user.command(&user.program).args(arguments).env("FILE_BASE_DIR", "papers"), "")
            .stderr
    };
    assert_has(&with(&["Hi"]), &format!("[Files] {}\n", papers.display()));
    assert_has(
        &with(&["Hi", "--workspace", "."]),
        &format!("[Files] {}\n", user.project.display()),
    );
}

#[test]
fn the_projects_env_file_is_not_settings_and_a_relative_path_in_the_users_stays_out_of_it() {
    let user = echo();
    write(&user.project.join(".env"), "LLM_MODEL=theirs\nMAX_STEPS=never\n");
    let settings = user.home.path().join(".config/miniagent/.env");
    write(&settings, &(fs::read_to_string(&settings).unwrap() + "TRACE_DIR=traces\n"));

    assert_eq!(user.run(&["Hi"]).status, 0);
    assert_eq!(user.server.received()[0].json()["model"], "scripted");
    assert!(settings.with_file_name("traces").exists() && !user.project.join("traces").exists());
    assert_has(&user.run(&["--help"]).stdout, settings.to_str().unwrap());
}

#[test]
fn at_the_limit_of_fifty_steps_it_says_so_and_continue_goes_on() {
    let user = User::new(Scripted::from_fn(|request| {
        Ok(match task_and_step(request) {
            ("continue", _) => say("Finished."),
            (_, step) => call("calculator", json!({"expression": format!("{step}+1")})),
        })
    }));
    let run = user.run(&["--session", "sums", "Count"]);
    assert_eq!(run.status, 1);
    assert_has(&run.stderr, "50 steps (MAX_STEPS). For more, say \"continue\" in session sums");

    assert_eq!(user.run(&["--session", "sums", "continue"]).stdout, "Finished.\n");
    assert!(user.model.requests().pop().unwrap().messages.len() > 100);
}

#[test]
fn notes_that_are_too_long_cost_one_warning_and_no_chat() {
    let user = echo();
    let notes = user.home.path().join("data/notes.md");
    write(&notes, &"- We close on Mondays\n".repeat(2000));

    let run = finish(user.command(&user.program).args(["--data", "../data"]), "One\nTwo\n");
    assert_eq!(run.stdout, "Heard One\nHeard Two\n");
    assert_eq!(run.stderr.matches("no notes are sent").count(), 1);
    assert_has(&run.stderr, "notes.md");
}

#[test]
fn a_command_and_its_output_are_shown_as_lines() {
    let steps = vec![call("exec", json!({"command": "echo tea\nprintf oolong"})), say("Done.")];
    let run = User::new(script([("Go", steps)])).run(&["--yes", "Go"]);
    assert_has(
        &run.stderr,
        "[Act]\n  | exec echo tea\n  | printf oolong\n  | tea\n  | oolong\n[Obs",
    );
}

#[test]
fn an_edit_that_nobody_was_asked_about_is_shown_as_a_diff() {
    let edit = call("edit_file", json!({"path": "a.txt", "old_text": "tea", "new_text": "oolong"}));
    let user = User::new(script([("Go", vec![edit, say("Done.")])]));
    write(&user.project.join("a.txt"), "tea\n");
    let shown = user.run(&["--yes", "Go"]).stderr;
    assert_has(&shown, "  | -tea\n  | +oolong\n");
    assert_has(&shown, ".miniagent-copies");
}

#[test]
fn a_piped_chat_refuses_a_huge_line_and_reports_a_failed_turn() {
    let user = User::new(script([("Hi", vec![say("Hello")])]));
    let run = finish(&mut user.command(&user.program), &"a".repeat(1_000_001));
    assert_eq!(run.status, 2);
    assert_has(&run.stderr, "the limit is 1 MB");
    assert!(user.server.received().is_empty());

    assert_eq!(finish(&mut user.command(&user.program), "Hi\n").status, 0);
    assert_eq!(finish(&mut user.command(&user.program), "Not in the script\nHi\n").status, 1);
}

#[test]
fn clear_starts_a_new_session_in_the_same_folder_and_keeps_the_old_one() {
    let user = echo();
    let run =
        finish(user.command(&user.program).args(["--session", "a"]), "One\nclear\nTwo\nclear\n");
    assert_eq!(run.stderr.matches(&format!("[Files] {}\n", user.project.display())).count(), 3);
    assert_eq!(user.model.requests().pop().unwrap().messages.len(), 2);
    assert_eq!(user.run(&["--list"]).stdout.lines().count(), 2);

    user.run(&["--session=a", "Three"]);
    assert_eq!(user.model.requests().pop().unwrap().messages[1].content, "One");
}

#[test]
fn with_nobody_there_a_childs_write_is_refused_and_the_parent_is_told_why() {
    let user = User::new(script([
        ("Go", vec![call("spawn", json!({"task": "Write"})), say("Started.")]),
        ("Write", vec![call("write_file", json!({"path": "a", "content": "b"})), say("All done.")]),
        ("[Subagent", vec![say("Noted.")]),
    ]));
    assert_eq!(user.run(&["Go"]).stdout, "Started.\nNoted.\n");
    let notice = user.model.requests().pop().unwrap().messages.pop().unwrap();
    assert_has(&notice.content, "nobody was there to approve: write_file");
    assert_eq!(user.project.read_dir().unwrap().count(), 0);
}

#[test]
fn a_bad_command_line_names_the_cause_and_asks_no_model() {
    let user = echo();
    for (arguments, cause) in [
        (&["--nonsense"][..], "Try --help"),
        (&["--workspace"], "needs a value"),
        (&["--delete"], "say which session"),
        (&["--list", "Hi"], "only one of"),
        (&["--continue", "--session", "a"], "not both"),
    ] {
        let run = user.run(arguments);
        assert_eq!(run.status, 2);
        assert_has(&run.stderr, cause);
    }
    assert!(user.server.received().is_empty());
}
