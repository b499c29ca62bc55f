use crate::{FOREVER, Shell};
use lesson_shell::check;
use miniagent::{Jail, ToolCall, json};

#[test]
fn the_result_is_the_exit_code_and_both_streams_in_order() {
    let shell = Shell::with(&[]);
    let seen = shell.exec("echo 茶; echo oops >&2; echo done; exit 3");
    assert_eq!(seen, "Exit code 3\n茶\noops\ndone\n");
    assert!(shell.exec("kill -9 $$").starts_with("Ended by signal: 9"));
    assert_eq!(shell.call("list_exec_sessions", json!({})), "No sessions.");
}

#[test]
fn a_command_that_reads_its_input_is_not_left_waiting() {
    assert_eq!(Shell::with(&[]).exec("cat"), "Exit code 0\n");
}

#[test]
fn a_command_that_ends_before_its_yield_time_returns_then() {
    let seen = Shell::with(&[]).call("exec", json!({"command": "true", "yield_time_ms": FOREVER}));
    assert_eq!(seen, "Exit code 0\n");
}

#[test]
fn the_working_folder_is_a_name_and_never_part_of_the_command() {
    let shell = Shell::with(&[]);
    std::fs::create_dir(shell.path("a b; $c")).unwrap();
    shell.call("exec", json!({"command": "touch here", "working_dir": "a b; $c"}));
    assert!(shell.path("a b; $c/here").exists());
}

#[test]
fn a_bad_call_runs_nothing() {
    let shell = Shell::with(&[]);
    for (name, value, cause) in [
        ("working_dir", json!(".."), "inside the workspace"),
        ("working_dir", json!("nowhere"), "not a folder"),
        ("timeout", json!(0), "in seconds"),
        ("timeout", json!(u64::MAX), "in seconds"),
        ("yield_time_ms", json!("soon"), "whole number"),
        ("command", json!(null), "give the `command`"),
        ("command", json!("touch ran\0"), "could not start"),
    ] {
        let mut args = json!({"command": "touch ran"});
        args[name] = value;
        let seen = shell.call("exec", args);
        assert!(seen.starts_with("Error:") && seen.contains(cause), "{seen}");
    }
    assert!(!shell.path("ran").exists());
}

#[test]
fn a_flood_keeps_its_head_and_its_tail_even_if_it_is_not_text() {
    let flood = r"echo first; head -c 2000000 /dev/zero | LC_ALL=C tr '\0' '\377'; echo last";
    let seen = Shell::with(&[]).exec(flood);
    assert!(seen.starts_with("Exit code 0\nfirst\n??") && seen.ends_with("??last\n"), "{seen}");
    let left_out = 2_000_000 - seen.matches('?').count();
    assert!(seen.contains(&format!("[{left_out} bytes left out.")), "{seen}");
}

#[test]
fn a_session_takes_input_and_gives_each_piece_of_output_once() {
    let shell = Shell::with(&[]);
    assert!(shell.leave_running("cat").starts_with("Still running, with session_id 1, after "));
    assert_eq!(shell.call("list_exec_sessions", json!({})), "1: cat");
    let mut seen =
        shell.call("write_stdin", json!({"session_id": 1, "chars": "a\n", "yield_time_ms": 0}));
    while !seen.ends_with("\na\n") {
        assert!(seen.starts_with("Still running"), "{seen}");
        seen = shell.call("write_stdin", json!({"session_id": "1", "yield_time_ms": 10}));
    }
    let last =
        json!({"session_id": 1, "chars": "b", "close_stdin": true, "yield_time_ms": FOREVER});
    assert_eq!(shell.call("write_stdin", last), "Exit code 0\nb");
    assert!(shell.call("write_stdin", json!({"session_id": 1})).contains("is not open"));
}

#[test]
fn a_command_that_never_reads_cannot_block_the_agent() {
    let shell = Shell::with(&[]);
    shell.leave_running("sleep 600");
    let write = json!({"session_id": 1, "chars": "x".repeat(200_000), "yield_time_ms": 0});
    assert!((0..20).any(|_| shell.call("write_stdin", write.clone()).contains("not reading")));
}

#[test]
fn there_is_a_limit_to_the_commands_left_running() {
    let shell = Shell::with(&[]);
    for _ in 0..16 {
        assert!(shell.leave_running("cat").starts_with("Still running"));
    }
    assert!(shell.leave_running("cat").starts_with("Error: 16 sessions are open"));
    shell.call("write_stdin", json!({"session_id": 3, "terminate": true}));
    assert_eq!(shell.exec("true"), "Exit code 0\n");
}

#[test]
fn only_looking_goes_without_approval() {
    let tools = Shell::with(&[]).tools;
    let reads = |tool, args| tools.only_reads(&ToolCall::new(tool, args));
    assert!(reads("list_exec_sessions", json!({})));
    assert!(reads("write_stdin", json!({"session_id": 1, "chars": ""})));
    assert!(!reads("exec", json!({"command": "ls"})));
    for args in [json!({"chars": 1}), json!({"terminate": "true"}), json!({"close_stdin": true})] {
        assert!(!reads("write_stdin", args));
    }
}

#[test]
fn a_call_can_be_checked_before_it_runs() {
    let shell = Shell::with(&[]);
    let jail = Jail::new(&shell.path("")).unwrap();
    let args = json!({"command": "touch here", "working_dir": jail.root});
    let call = ToolCall::new("exec", args.clone());
    assert!(check(&jail, &call).is_ok() && !shell.path("here").exists());
    assert!(
        check(&jail, &ToolCall::new("exec", json!({"command": "ls", "working_dir": ".."})))
            .is_err()
    );

    shell.call("exec", args);
    assert!(shell.path("here").exists());
}
