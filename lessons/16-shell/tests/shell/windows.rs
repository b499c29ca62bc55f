//! `cmd` has its own quoting and its own encoding, and Windows has no process groups.

use crate::{FOREVER, Shell};
use miniagent::json;
use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::{env, fs, time::Duration};

#[test]
fn the_result_is_the_exit_code_and_both_streams() {
    let seen = Shell::with(&[]).exec("echo tea& type missing.txt& exit 3");
    let complaint = seen.strip_prefix("Exit code 3\ntea\r\n");
    assert!(complaint.is_some_and(|text| !text.is_empty()), "{seen}");
}

#[test]
fn quotes_and_special_characters_reach_cmd_as_they_were_written() {
    let shell = Shell::with(&[]);
    fs::write(shell.path("tea & tins!.txt"), "sencha").unwrap();
    assert_eq!(shell.exec(r#"type "tea & tins!.txt""#), "Exit code 0\nsencha");
    assert_eq!(shell.exec(r#"echo "a | b" ^& c"#), "Exit code 0\n\"a | b\" & c\r\n");
}

#[test]
fn what_cmd_prints_is_utf_8() {
    assert_eq!(Shell::with(&[]).exec("echo 茶 £"), "Exit code 0\n茶 £\r\n");
}

#[test]
fn a_command_of_two_lines_is_refused() {
    assert!(Shell::with(&[]).exec("echo a\necho b").contains("Join the lines"));
}

#[test]
fn a_command_gets_its_input_and_starts_in_the_workspace() {
    let shell = Shell::with(&[]);
    shell.leave_running(r#"find "tea" > found.txt"#);
    let input =
        json!({"session_id": 1, "chars": "tea\r\n", "close_stdin": true, "yield_time_ms": FOREVER});
    assert_eq!(shell.call("write_stdin", input), "Exit code 0\n");
    assert_eq!(fs::read_to_string(shell.path("found.txt")).unwrap().trim(), "tea");
}

/// The test runs a second copy of itself, which holds a connection for as long as it lives.
#[test]
fn ending_a_command_ends_its_whole_tree() {
    if let Ok(address) = env::var("HOLD") {
        let _ = TcpStream::connect(address).unwrap().read(&mut [0]);
        return;
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let shell = Shell::with(&[("HOLD", &address), ("SHELL_PASS_ENV", "HOLD")]);
    shell.leave_running(&format!("\"{}\" its_whole_tree", env::current_exe().unwrap().display()));
    let (mut held, _) = listener.accept().unwrap();

    let seen = shell.call("write_stdin", json!({"session_id": 1, "terminate": true}));
    assert!(seen.starts_with("Terminated"), "{seen}");
    held.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let ending = held.read(&mut [0]).map_err(|error| error.kind());
    assert!(matches!(ending, Ok(0) | Err(std::io::ErrorKind::ConnectionReset)), "{ending:?}");
}
