use lesson_executor::Parallel;
use lesson_kit::{Scripted, calls, say};
use miniagent::{Agent, Executor, Outcome, Registry, Result, Tool, ToolCall, Value, json};
use std::collections::HashSet;
use std::sync::{Arc, Condvar, Mutex};
use std::{thread, time::Duration};

/// Logs `start N` and `end N`. Between the two, it waits for the log entries named in `after`.
#[derive(Clone, Default)]
struct Probe(Arc<(Mutex<Vec<String>>, Condvar)>);

impl Probe {
    fn log(&self, entry: String) {
        self.0.0.lock().unwrap().push(entry);
        self.0.1.notify_all();
    }

    fn wait_for(&self, entry: &str) -> Result<()> {
        let missing = |log: &mut Vec<String>| !log.iter().any(|seen| seen == entry);
        let log = self.0.0.lock().unwrap();
        let waited = self.0.1.wait_timeout_while(log, Duration::from_secs(30), missing).unwrap();
        if waited.1.timed_out() { Err(format!("never saw {entry}").into()) } else { Ok(()) }
    }
}

impl Tool for Probe {
    fn spec(&self) -> Value {
        json!({"name": "probe"})
    }

    fn call(&self, args: &Value) -> Result<String> {
        self.log(format!("start {}", args["n"]));
        for entry in args["after"].as_array().into_iter().flatten() {
            self.wait_for(entry.as_str().unwrap())?;
        }
        self.log(format!("end {}", args["n"]));
        match args["do"].as_str() {
            Some("panic") => panic!("plain"),
            Some("panic with format") => panic!("number {}", args["n"]),
            Some("name the thread") => Ok(format!("{:?}", thread::current().id())),
            _ => Ok(args["n"].to_string()),
        }
    }

    fn only_reads(&self, args: &Value) -> bool {
        args["writes"] != true
    }
}

/// Returns the results and the log.
fn run(threads: usize, batch: Vec<Value>) -> (Vec<String>, Vec<String>) {
    let (probe, mut tools) = (Probe::default(), Registry::default());
    tools.add(probe.clone());
    let calls: Vec<ToolCall> = batch.into_iter().map(|args| ToolCall::new("probe", args)).collect();
    let observations = Parallel::new(threads).run(&tools, &calls);
    let log = probe.0.0.lock().unwrap().clone();
    (observations.into_iter().map(|observation| observation.text).collect(), log)
}

#[test]
fn reads_overlap_and_results_keep_their_order_when_they_finish_backwards() {
    let mut batch: Vec<Value> =
        (0..3).map(|n| json!({"n": n, "after": [format!("end {}", n + 1)]})).collect();
    batch.push(json!({"n": 3}));
    assert_eq!(run(4, batch).0, ["0", "1", "2", "3"]);
}

#[test]
fn one_slow_call_does_not_hold_up_the_queue() {
    let mut batch = vec![json!({"n": 0, "after": ["end 4"]})];
    batch.extend((1..5).map(|n| json!({"n": n})));
    assert_eq!(run(2, batch).0, ["0", "1", "2", "3", "4"]);
}

#[test]
fn a_large_batch_uses_exactly_the_threads_allowed() {
    let after = ["start 0", "start 1", "start 2"];
    let batch = (0..200).map(|n| json!({"n": n, "after": after, "do": "name the thread"}));
    let (results, log) = run(3, batch.collect());
    assert_eq!(log.len(), 400);
    assert_eq!(HashSet::<String>::from_iter(results).len(), 3);
}

#[test]
fn a_write_runs_alone_and_in_its_place() {
    let batch = vec![
        json!({"n": 0, "after": ["end 1"]}),
        json!({"n": 1}),
        json!({"n": 2, "writes": true}),
        json!({"n": 3, "writes": true}),
        json!({"n": 4, "after": ["end 5"]}),
        json!({"n": 5}),
    ];
    let (results, log) = run(8, batch);
    assert_eq!(results, ["0", "1", "2", "3", "4", "5"]);
    assert_eq!(log[3..8], ["end 0", "start 2", "end 2", "start 3", "end 3"]);
}

#[test]
fn no_calls_and_no_threads_are_both_fine() {
    assert!(run(4, Vec::new()).0.is_empty());
    assert_eq!(run(0, vec![json!({"n": 0}), json!({"n": 1})]).0, ["0", "1"]);
}

#[test]
fn a_panic_in_a_read_or_a_write_is_an_error_and_the_run_goes_on() {
    let reply = calls([
        ("probe", json!({"n": 0, "do": "panic"})),
        ("probe", json!({"n": 1})),
        ("probe", json!({"n": 2, "do": "panic with format", "writes": true})),
        ("invented", json!({})),
    ]);
    let mut agent = Agent::new(Scripted::new([reply, say("Done.")]));
    agent.tools.add(Probe::default());
    agent.executor = Box::new(Parallel::default());
    assert_eq!(agent.run("Go"), Outcome::Answered("Done.".into()));
    let result = |place: usize| &agent.memory.messages[2 + place].content;
    assert!(result(0).starts_with("Error: the tool crashed") && result(0).contains("plain"));
    assert_eq!(result(1), "1");
    assert!(result(2).starts_with("Error: the tool crashed") && result(2).contains("number 2"));
    assert!(result(3).starts_with("Error: no tool is named"));
}
