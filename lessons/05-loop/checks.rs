use super::{RepeatGuard, WARNING};
use lesson_kit::{Scripted, call, offline_config, say, tempdir};
use miniagent::{Outcome, Reply, Result, Role, Tool, Value, config::bare_agent, json};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A slow job, which has got further at each look.
struct Progress(AtomicUsize);

impl Tool for Progress {
    fn spec(&self) -> Value {
        json!({"name": "progress", "parameters": {"type": "object", "properties": {}}})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        Ok(format!("{} done", self.0.fetch_add(1, Ordering::Relaxed)))
    }
}

/// Each word is one call: `progress`, or else a sum for the calculator.
fn replies(task: &str) -> Vec<Reply> {
    let mut replies = Vec::new();
    for word in task.split(' ') {
        replies.push(match word {
            "progress" => call("progress", json!({})),
            sum => call("calculator", json!({"expression": sum})),
        });
    }
    replies.push(say("Done."));
    replies
}

/// Gives the tasks to one agent that has the learner's hook, and no other guard.
/// Returns a word for each call: `ran`, `refused` or `stopped`.
fn play(tasks: &[&str]) -> String {
    let folder = tempdir().unwrap();
    let model = Scripted::new(tasks.iter().flat_map(|task| replies(task)));
    let mut agent = bare_agent(&offline_config(folder.path()), model).unwrap();
    agent.tools.add(Progress(AtomicUsize::new(0)));
    agent.hooks.push(Box::new(RepeatGuard::default()));

    let stopped = tasks.iter().any(|task| match agent.run(task) {
        Outcome::Answered(_) => false,
        Outcome::Stopped(_) => true,
        other => panic!("the run ended with {other:?}. To end it on purpose, return a `Stop`"),
    });

    let mut words = Vec::new();
    for result in agent.memory.messages.iter().filter(|message| message.role == Role::Tool) {
        words.push(if result.content.ends_with(WARNING) { "refused" } else { "ran" });
    }
    if stopped {
        words.push("stopped");
    }
    words.join(" ")
}

fn expect(tasks: &[&str], wanted: &str, why: &str) {
    let got = play(tasks);
    assert!(got == wanted, "{why}\nthe calls: {tasks:?}\n expected: {wanted}\n  but got: {got}");
}

#[test]
fn a_call_may_run_twice_and_its_third_try_is_refused() {
    let why = "After two equal results, return Ok(Some(WARNING.to_string())).";
    expect(&["1+1 1+1 1+1"], "ran ran refused", why);
    expect(&["1/0 1/0 1/0"], "ran ran refused", "An error is a result too.");
}

#[test]
fn a_fourth_try_stops_the_run() {
    let why = "Remember that you have warned, and don't count your own refusal as a new result.";
    expect(&["1+1 1+1 1+1 1+1 1+1"], "ran ran refused stopped", why);
}

#[test]
fn a_model_that_follows_the_warning_may_go_on() {
    let why = "Allow a different call, and then start again with no count and no warning.";
    expect(&["1+1 1+1 1+1 2+2 2+2 2+2"], "ran ran refused ran ran refused", why);
}

#[test]
fn different_calls_with_one_result_are_no_repeat() {
    expect(&["1+1 4/2 4/2 3-1"], "ran ran ran ran", "Compare the whole `call.summary()`.");
    expect(&["1+1 4/2 4/2 4/2"], "ran ran ran refused", "A different call starts a new count.");
}

#[test]
fn one_call_with_different_results_is_no_repeat() {
    let why = "It makes sense to look at a slow job again. Compare `observation.text` too.";
    expect(&["progress progress progress progress"], "ran ran ran ran", why);
}

#[test]
fn each_task_starts_with_no_count() {
    expect(&["1+1 1+1", "1+1"], "ran ran ran", "Forget everything at `Event::Finished`.");
}
