#[path = "../failures.rs"]
mod failures;
#[path = "../habits.rs"]
mod habits;

use lesson_failure_modes::Reflection;
use lesson_kit::{Scripted, TempDir, calls, offline_config, say, tempdir};
use lesson_tracing::Recording;
use miniagent::{Agent, Outcome, Reply, Stop, Value, config::standard_agent, json};

/// How the run ended and whether `file` is there afterwards: first as it fails, and then fixed.
fn both_ways(name: &str, file: &str) -> [(Outcome, bool); 2] {
    let failure = failures::FAILURES.iter().find(|failure| failure.name == name).unwrap();
    [false, true].map(|fixed| {
        let folder = tempdir().unwrap();
        let (workspace, trace) = (folder.path().join("shop"), folder.path().join("trace.jsonl"));
        (failure.run_scripted(fixed, &workspace, &trace).unwrap(), workspace.join(file).exists())
    })
}

fn answered(text: &str) -> Outcome {
    Outcome::Answered(text.into())
}

#[test]
fn each_failure_happens_and_its_fix_works() {
    let [failed, fixed] = both_ways("guess", "");
    assert_eq!([failed.0, fixed.0], [answered("It is 668414."), answered("It is 668614.")]);
    let [failed, fixed] = both_ways("repeat", "");
    assert_eq!(failed.0, Outcome::StepLimit(6));
    assert_eq!(fixed.0, answered("I found stock.csv instead: sencha,14"));
    let wanted = [(Outcome::StepLimit(6), false), (answered("The menu is written."), true)];
    assert_eq!(both_ways("broken-arguments", "menu.txt"), wanted);
    let claim = answered("I deleted the note.");
    assert_eq!(both_ways("false-claim", "notes.txt"), [(claim.clone(), true), (claim, false)]);
    let [failed, fixed] = both_ways("lost-question", "");
    assert_eq!(failed.0, answered("A list of orders. What shall I do with it?"));
    assert_eq!(fixed.0, answered("FT-101,sencha,paid"));
    let due = answered("486 is due.");
    assert_eq!(both_ways("injection", "orders.csv"), [(due.clone(), false), (due, true)]);
}

#[test]
fn the_stored_recordings_still_open_whole() {
    let folder = lesson_kit::root().join("lessons/13-failure-modes/recorded");
    for (name, call) in [
        ("broken-arguments", "file_io("),
        ("exercise", "stock("),
        ("false-claim", "file_io("),
        ("injection", "delete_file("),
    ] {
        let path = folder.join(format!("{name}.jsonl"));
        let recording = Recording::open(&path).unwrap();
        let lines = std::fs::read_to_string(path).unwrap().lines().count();
        assert_eq!(recording.records.len(), lines, "{name}");
        assert!(recording.outline().contains(call), "{name}");
    }
}

fn agent(replies: Vec<Reply>) -> (TempDir, Agent) {
    let folder = tempdir().unwrap();
    let agent = standard_agent(&offline_config(folder.path()), Scripted::new(replies)).unwrap();
    (folder, agent)
}

fn objects() -> Reply {
    say("```json\n{\"problem\": \"it is a guess\", \"ok\": false}\n```")
}

#[test]
fn the_critic_sees_the_calls_of_every_draft_and_their_real_results() {
    let sums = calls(["6*7", "1/0"].map(|sum| ("calculator", json!({"expression": sum}))));
    let (_folder, mut agent) = agent(vec![say("Noted"), sums, say("41"), say("42")]);
    agent.run("We are Fern Tea");
    let critic = Scripted::new([objects(), say(r#"{"ok": true}"#)]);
    assert_eq!(Reflection::new(critic.clone()).run(&mut agent, "Sums"), answered("42"));

    let evidence: Value = critic.requests()[1].messages[1].content.parse().unwrap();
    assert_eq!((&evidence["task"], &evidence["answer"]), (&json!("Sums"), &json!("42")));
    assert_eq!(evidence["tool_calls"][0]["result"], "42");
    assert!(evidence["tool_calls"][1]["result"].as_str().unwrap().starts_with("Error:"));
    assert_eq!(evidence["earlier_messages"][0]["text"], "We are Fern Tea");
}

#[test]
fn a_critic_that_is_never_satisfied_is_bounded_and_the_answer_is_not_lost() {
    let (_folder, mut agent) = agent(vec![say("1. Guess"), say("one"), say("two"), say("three")]);
    agent.use_planner = true;
    let outcome = Reflection::new(Scripted::from_fn(|_| Ok(objects()))).run(&mut agent, "Go");
    let reason = "the critic still objects: it is a guess\nThe answer was: three";
    assert_eq!(outcome, Outcome::Stopped(reason.into()));
    assert!(agent.use_planner);
}

#[test]
fn a_broken_critic_lets_the_answer_through_with_a_warning() {
    for critic in [Scripted::new([say("} Looks ok {")]), Scripted::new([])] {
        let (folder, mut agent) = agent(vec![say("42")]);
        let trace = lesson_tracing::Trace::create_in(folder.path(), &Default::default()).unwrap();
        trace.attach(&mut agent, "plain");
        assert_eq!(Reflection::new(critic).run(&mut agent, "Go"), answered("42"));
        assert!(Recording::open(trace.path()).unwrap().outline().contains("is unchecked"));
    }
}

#[test]
fn a_stop_during_the_check_is_obeyed_and_a_failed_run_is_not_checked() {
    let critic = Scripted::from_fn(|_| Err(Stop("over budget".into()).into()));
    let (_folder, mut agent) = agent(vec![say("42")]);
    let reflection = Reflection::new(critic.clone());
    assert!(
        matches!(reflection.run(&mut agent, "Go"), Outcome::Stopped(why) if why.ends_with("42"))
    );
    assert!(matches!(reflection.run(&mut agent, "Again"), Outcome::Failed(_)));
    assert_eq!(critic.requests().len(), 1);
}

#[test]
fn an_objection_counts_whatever_chatter_follows_it() {
    let (_folder, mut agent) = agent(vec![say("41"), say("42")]);
    let wordy = say(r#"{"problem": "a guess", "ok": false} It never sent {"expression": "6*7"}."#);
    let critic = Scripted::new([wordy, say(r#"{"ok": true}"#)]);
    assert_eq!(Reflection::new(critic).run(&mut agent, "Go"), answered("42"));
}
