use crate::harness::{Setup, assert_has};
use lesson_kit::{Response, call, say};
use miniagent::json;

#[test]
fn a_task_runs_its_tools_and_only_the_answer_goes_to_stdout() {
    let setup = Setup::scripted([
        call("calculator", json!({"expression": "(12+8)*3"})),
        call("write_file", json!({"path": "result.txt", "content": 60})),
        say("Done."),
    ]);
    let ran = setup.run(&["Compute it"]);
    ran.ended(0, &["[Step 1]\n[Act] calculator({\"expression\":\"(12+8)*3\"})\n[Observe] 60\n"]);
    assert_eq!(ran.out, "Done.\n");
    assert_eq!(setup.read("result.txt"), "60");
    assert!(!ran.err.contains('\x1b'), "no colour in a pipe");
}

#[test]
fn help_and_version_go_to_stdout() {
    let setup = Setup::agreeable();
    assert_has(&setup.run(&["--help"]).ended(0, &[]).out, &["Usage", "--demo", "-i"]);
    assert_has(&setup.run(&["--version"]).ended(0, &[]).out, &[env!("CARGO_PKG_VERSION")]);
}

#[test]
fn an_unknown_option_or_an_empty_task_exits_with_2() {
    let setup = Setup::agreeable();
    setup.run(&["--dmeo", "task"]).ended(2, &["--dmeo", "Usage"]);
    setup.run(&[" "]).ended(2, &["Usage"]);
    assert!(setup.sent().is_empty());
    setup.run(&["-5 * 3"]).ended(0, &[]);
}

#[test]
fn the_step_limit_is_a_failure_that_names_its_setting() {
    let again = call("calculator", json!({"expression": "1"}));
    let setup = Setup::scripted(vec![again; 5]).set("MAX_STEPS", "2");
    assert_eq!(setup.run(&["task"]).ended(1, &["MAX_STEPS"]).out, "");
    assert_eq!(setup.sent().len(), 2);
}

#[test]
fn progress_is_clipped_and_control_characters_are_harmless() {
    let read = call("read_file", json!({"path": "a.txt"}));
    let setup = Setup::scripted([read, say("\x1b[2Jone\ntwo")]);
    setup.write("a.txt", format!("\x1b]0;title\x07\n[Step 9]{}", "茶".repeat(999)));
    let ran = setup.run(&["task"]);
    assert!(!format!("{}{}", ran.out, ran.err).contains(['\x1b', '\x07']));
    assert!(ran.err.lines().all(|line| line.len() < 400 && !line.starts_with("[Step 9]")));
    assert!(ran.out.ends_with("one\ntwo\n"));
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let setup = Setup::agreeable();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = setup.command(&["task"]);
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(0));
}

#[test]
fn the_repl_reads_piped_lines_and_a_failed_turn_fails_only_its_status() {
    let setup = Setup::responding([Response::error(400, "not now")]);
    let ran = setup.run_with_input(&[], "first\n\n第二\r\n Exit \nnever\n");
    assert_eq!(ran.ended(1, &["not now"]).out, "ok\n");
    assert_eq!(setup.sent().len(), 2);
    assert_eq!(setup.sent()[1]["messages"][3]["content"], "第二");
}

#[test]
fn dash_i_stays_after_the_task_and_clear_forgets_in_the_file_too() {
    let setup = Setup::agreeable();
    assert_eq!(setup.run_with_input(&["-i", "one"], "clear\ntwo\nclear\n").out, "ok\nok\n");
    assert_eq!(setup.sent()[1]["messages"].as_array().unwrap().len(), 2);
    assert!(setup.saved().is_empty());
}

#[test]
fn the_demo_works_on_the_users_own_sum_and_file() {
    for (task, file, value) in [
        ("Compute (12+8)*3 and write it to result.txt", "result.txt", "60"),
        ("帮我计算 (12+8)*3 然后写入 result.txt", "result.txt", "60"),
        ("calculate sqrt(49) / 2, then save the result in out/q1.md.", "out/q1.md", "3.5"),
    ] {
        let setup = Setup::agreeable().set("USE_PLANNER", "true");
        setup.write("memory.json", "mine");
        assert_has(&setup.run(&["--demo", task]).ended(0, &["stand-in"]).out, &[value]);
        assert_eq!(setup.read(file), value);
        assert_eq!(setup.read("memory.json"), "mine");
        assert!(setup.sent().is_empty());
    }
}

#[test]
fn the_demo_says_what_it_cannot_do() {
    let setup = Setup::agreeable();
    for task in ["Write a poem", "Write 3 poems", "see", "Compute 2+2 and mail it"] {
        assert_has(&setup.run(&["--demo", task]).out, &["stand-in", "Try"]);
    }
    assert_has(&setup.run(&["--demo", "Compute 1/0 and write it to a.txt"]).out, &["zero"]);
    assert!(!setup.path("a.txt").exists());
}

#[test]
fn a_plan_is_one_call_without_tools_and_is_shown_and_given_to_the_loop() {
    let plan = say(
        "Sure!\r\n1. Add 2.5 kg\r\n**Step 2:** Save it\n3、回答\n4. **Say** so\n4.5 is no step",
    );
    let setup = Setup::scripted([plan, say("Done.")]).set("USE_PLANNER", "TRUE");
    setup
        .run(&["goal"])
        .ended(0, &["[Plan] Add 2.5 kg\n[Plan] Save it\n[Plan] 回答\n[Plan] **Say** so\n[Step 1]"]);
    assert!(setup.sent()[0].get("tools").is_none());
    assert_has(setup.sent()[1]["messages"][1]["content"].as_str().unwrap(), &["goal", "Save it"]);
}

#[test]
fn an_unusable_plan_does_not_stop_the_task() {
    for plan in [Response::reply(&say("I'd rather not.")), Response::error(400, "no")] {
        let setup = Setup::responding([plan]).set("USE_PLANNER", "true");
        assert_eq!(setup.run(&["goal"]).ended(0, &["no plan"]).out, "ok\n");
    }
}

#[test]
fn a_command_works_with_or_without_its_slash_and_an_unknown_one_is_named() {
    let setup = Setup::agreeable();
    let ran =
        setup.run_with_input(&[], "/help\n/Cost\n/etc/hosts is what?\n/clear\n/exit\nnever\n");
    ran.ended(0, &["[Help] type a task", "no command /cost", "cleared"]);
    assert_eq!(setup.sent().len(), 1);
}

#[test]
fn a_cut_in_a_windows_line_end_shows_no_stray_mark() {
    let mut long = call("calculator", json!({}));
    long.message.tool_calls[0].function.arguments = "a\r\n".repeat(200);
    for padding in ["", "a", "aa"] {
        let mut reply = long.clone();
        reply.message.tool_calls[0].function.arguments.insert_str(0, padding);
        let ran = Setup::scripted([reply, say("ok")]).run(&["task"]);
        assert!(!ran.ended(0, &["[cut:"]).err.contains('\u{fffd}'));
    }
}
