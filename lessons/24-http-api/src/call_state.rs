//! What came of a call, in a person's terms. `ok` says only that the tool gave a result: a command
//! that exits with 1 is `ok`, and a call that the user refused is not.

use miniagent::{ToolCall, Value, json};

/// Adds `state`, and `failure` if there is more to say, to a finished call's `name`, `ok` and
/// `result`.
pub fn add_state(mut finished: Value) -> Value {
    let result = finished["result"].as_str().unwrap_or_default();
    let ok = finished["ok"] == true;
    let is_exec = finished["name"] == "exec";
    let is_shell = is_exec || finished["name"] == "write_stdin";
    // Only a shell result's first line is lesson 16's own words. The command's output follows it.
    let line = result.lines().next().filter(|_| is_shell).unwrap_or_default();

    let (state, failure) = match line {
        "Exit code 0" => ("done", None),
        _ if line.starts_with("Exit code ") => ("failed", Some(line.to_lowercase())),
        _ if line.starts_with("Ended by ") => ("failed", Some("ended by a signal".to_string())),
        _ if line.starts_with("Error: Timed out") => ("failed", Some("timed out".to_string())),
        "Terminated" | "Error: the command was cancelled" if is_exec => ("stopped", None),
        _ if line.starts_with("Still running") && is_exec => ("started", None),
        _ if ok => ("done", None),
        _ if lesson_jail::is_refusal(result) => ("refused", None),
        _ if result == "Error: interrupted" => ("stopped", None),
        _ if result.starts_with("Error: not run") => ("not run", None),
        _ => ("failed", None),
    };
    finished["state"] = json!(state);
    finished["failure"] = json!(failure);
    finished
}

/// Empty when a call could have touched anything.
pub fn changed_paths(call: &ToolCall) -> Vec<String> {
    let arguments = call.arguments().ok().filter(|_| call.function.name.ends_with("_file"));
    let arguments = arguments.unwrap_or_default();
    let paths = ["path", "source", "destination"].map(|name| arguments[name].as_str());
    paths.into_iter().flatten().map(String::from).collect()
}
