use super::Careful;
use miniagent::{Executor, Jail, Observation, Registry, ToolCall, json, tools::file_io::FileIo};

/// Runs steps such as `read orders.csv` in a folder that holds that one file.
/// Returns the observations, and what the file holds afterwards if it is still there.
fn run(steps: &[&str]) -> (Vec<Observation>, Option<String>) {
    let folder = lesson_kit::tempdir().unwrap();
    let orders = folder.path().join("orders.csv");
    std::fs::write(&orders, "sencha").unwrap();
    let mut tools = Registry::default();
    tools.add(FileIo(Jail::new(folder.path()).unwrap()));
    let mut calls = Vec::new();
    for step in steps {
        let (action, name) = step.split_once(' ').unwrap();
        let args = json!({"action": action, "filename": name, "content": "!"});
        calls.push(ToolCall::new("file_io", args));
    }
    let observations = Careful.run(&tools, &calls);
    let (got, wanted) = (observations.len(), steps.len());
    assert!(got == wanted, "each call needs one observation, but {wanted} calls got {got}");
    (observations, std::fs::read_to_string(orders).ok())
}

#[test]
fn with_no_failure_each_call_runs_once() {
    let (_, orders) = run(&["read orders.csv", "append orders.csv", "append orders.csv"]);
    assert!(orders == Some("sencha!!".into()), "two appends should give sencha!!, not {orders:?}");
}

#[test]
fn a_write_after_a_failure_is_skipped_and_the_model_is_told() {
    let (observations, orders) = run(&["write ../backup.csv", "delete orders.csv"]);
    assert!(orders.is_some(), "the backup failed, and yet orders.csv was deleted");
    assert!(observations[0].text.contains("backup.csv"), "keep the failed call's own error");
    let Observation { text, ok, .. } = &observations[1];
    assert!(!ok, "a skipped call is a failure: use `Observation::new(Err(…))`");
    assert!(text.to_lowercase().contains("skipped"), "say \"skipped\", not {text:?}");
}

#[test]
fn a_read_after_a_failure_still_runs() {
    let (observations, _) = run(&["read missing.csv", "read orders.csv"]);
    let text = &observations[1].text;
    assert!(text == "sencha", "a read can do no harm, so let it run. It gave {text:?}");
}

#[test]
fn a_success_in_between_does_not_cancel_the_failure() {
    let (_, orders) = run(&["read missing.csv", "read orders.csv", "delete orders.csv"]);
    assert!(orders.is_some(), "the first call failed, so the delete in third place must not run");
}
