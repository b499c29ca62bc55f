use super::Exec;
use miniagent::{Jail, Result, Tool, json};
use std::{sync::mpsc, thread, time::Duration};

/// Calls the tool on another thread, so that a call which hangs fails with `advice`.
fn exec(line: &str, limit_in_seconds: u64, advice: &str) -> Result<String> {
    let folder = lesson_kit::tempdir()?;
    let tool =
        Exec { jail: Jail::new(folder.path())?, limit: Duration::from_secs(limit_in_seconds) };
    let args = json!({"command": line});

    let (sender, result) = mpsc::channel();
    thread::spawn(move || sender.send(tool.call(&args)));
    result.recv_timeout(Duration::from_secs(20)).unwrap_or_else(|_| panic!("{advice}"))
}

#[test]
fn the_result_has_the_exit_code_and_the_output() {
    let got = exec("echo sencha&& exit 3", 40, "return as soon as the command has ended");
    let got = got.expect("the command ended in time, so return Ok, whatever its exit code");
    assert!(got.contains("Exit code 3"), "the result should have \"Exit code 3\": {got:?}");
    assert!(got.contains("sencha"), "the result should have the command's output: {got:?}");
}

#[cfg(unix)]
#[test]
fn a_slow_command_and_its_children_are_ended_on_time() {
    let advice = "the limit was 2 s. Drop the process before you wait for the end of its output";
    let got = exec("echo brewing; sleep 40 & wait", 2, advice);
    let error = got.expect_err("the command was too slow, so return an error").to_string();
    assert!(error.contains("Timed out"), "the error should say \"Timed out\": {error:?}");
    assert!(error.contains("brewing"), "the error should have the output so far: {error:?}");
}

#[cfg(unix)]
#[test]
fn a_command_with_a_lot_of_output_is_not_blocked() {
    let advice = "the pipe is full. Read the output on another thread while you wait";
    let got = exec("seq 100000", 40, advice).expect("this command is quick, so return Ok");
    assert!(got.contains("100000"), "the end of the output is missing");
}

#[cfg(unix)]
#[test]
fn a_child_left_in_the_background_does_not_delay_the_result() {
    let advice = "a child still holds the pipe. Drop the process even if it ended in time";
    let got = exec("sleep 40 & echo left", 40, advice).expect("the shell ended, so return Ok");
    assert!(got.contains("left"), "the result should have the command's output: {got:?}");
}
