mod terminal;

use lesson_common::StopFlag;
use lesson_jail::{Answer, Approval, NOBODY, Question, Subagent, is_refusal};
use lesson_kit::{Scripted, calls, say, tempdir};
use miniagent::{Agent, Event, Hook, Jail, Outcome, Result, Stop, Tool, ToolCall, Value, json};
use std::sync::{Arc, Barrier, Mutex, OnceLock};

/// Why the approval refuses a call to this tool, if it does.
fn refusal(approval: &mut Approval, tool: &str) -> Option<String> {
    approval.refuse(&ToolCall::new(tool, json!({"path": "a.txt"})), false).unwrap()
}

/// Gives these answers in order, and fails the test if it is asked once more.
fn answering(answers: &[Answer]) -> Approval {
    let answers = Mutex::new(Vec::from(answers).into_iter());
    Approval::new(move |_| Ok(answers.lock().unwrap().next().expect("one question too many")))
}

/// A tool that keeps the `name` of each call that writes. A call with no name only reads.
#[derive(Clone, Default)]
struct Writer(&'static str, Arc<Mutex<String>>);

impl Tool for Writer {
    fn spec(&self) -> Value {
        json!({"name": self.0, "description": "Write", "parameters": {"type": "object"}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        *self.1.lock().unwrap() += args["name"].as_str().unwrap_or_default();
        Ok("done".to_string())
    }

    fn only_reads(&self, args: &Value) -> bool {
        args["name"].is_null()
    }
}

/// In one reply the model reads, writes `a` and sends `b`. Returns the three results, and what ran.
fn run(approval: Approval) -> (Outcome, Vec<String>, String) {
    let reply = calls([
        ("write", json!({})),
        ("write", json!({"name": "a"})),
        ("send", json!({"name": "b"})),
    ]);
    let written = Arc::new(Mutex::new(String::new()));
    let mut agent = Agent::new(Scripted::new([reply, say("Done.")]));
    agent.tools.add(Writer("write", written.clone()));
    agent.tools.add(Writer("send", written.clone()));
    approval.recheck_in(&mut agent);
    agent.hooks.push(Box::new(approval));

    let outcome = agent.run("Go");
    let results = agent.memory.messages.iter().skip(2).map(|message| message.content.clone());
    let written = written.lock().unwrap().clone();
    (outcome, results.collect(), written)
}

fn is_about(question: &Question, tool: &str) -> bool {
    question.call.function.name == tool
}

#[test]
fn reads_pass_and_each_write_is_asked_about_and_the_model_hears_a_no() {
    let (outcome, results, written) = run(answering(&[Answer::Yes, Answer::No]));
    assert_eq!((outcome, written.as_str()), (Outcome::Answered("Done.".into()), "a"));
    assert_eq!(results[0], "done");
    assert!(results[2].starts_with("Error: the user refused") && is_refusal(&results[2]));
}

#[test]
fn the_model_gets_the_words_of_a_refusal() {
    let no = Answer::NoBecause("put the separator first".to_string());
    let (_, results, written) = run(answering(&[no, Answer::Yes]));
    assert_eq!(written, "b");
    assert!(results[1].ends_with("put the separator first") && is_refusal(&results[1]));
    assert!(!is_refusal("Error: there is no such file"));
}

#[test]
fn with_nobody_there_nothing_is_written_and_with_yes_everything_is() {
    let (_, results, written) = run(Approval::nobody());
    assert!(written.is_empty() && results[1].contains("nobody is there"));
    assert_eq!(run(Approval::yes()).2, "ab");
}

#[test]
fn a_stop_while_asking_runs_none_of_the_reply() {
    let (outcome, _, written) = run(Approval::new(|question| match is_about(question, "write") {
        true => Ok(Answer::Yes),
        false => Err(Stop("enough".into()).into()),
    }));
    assert_eq!((outcome, written.as_str()), (Outcome::Stopped("enough".into()), ""));
}

#[test]
fn always_covers_one_tool_whatever_its_arguments_until_the_chat_is_cleared() {
    let mut approval = answering(&[Answer::Always, Answer::No, Answer::No]);
    let stray = ToolCall::new("exec", json!({"action": "list", "command": "ls"}));
    assert_eq!(approval.refuse(&stray, false).unwrap(), None);
    assert_eq!(approval.always_allowed(), ["exec"]);

    assert_eq!(refusal(&mut approval, "exec"), None);
    assert!(refusal(&mut approval, "delete_file").is_some());
    approval.watch(Event::Cleared).unwrap();
    assert!(refusal(&mut approval, "exec").is_some());
}

#[test]
fn an_open_question_does_not_hold_up_a_copy() {
    let gate = Arc::new(Barrier::new(2));
    let inside = gate.clone();
    let mut parent = Approval::new(move |question| {
        if is_about(question, "slow") {
            inside.wait();
            inside.wait();
        }
        Ok(Answer::Always)
    });
    let mut child = parent.clone();
    let asking = std::thread::spawn(move || refusal(&mut parent, "slow"));
    gate.wait();
    assert_eq!(refusal(&mut child, "quick"), None);
    gate.wait();
    assert_eq!(asking.join().unwrap(), None);
}

#[test]
fn an_always_is_listed_and_can_be_withdrawn_through_any_clone() {
    let mut approval = answering(&[Answer::Always, Answer::Always, Answer::No]);
    refusal(&mut approval, "write");
    refusal(&mut approval, "append");
    assert_eq!(approval.always_allowed(), ["append", "write"]);

    assert!(approval.clone().withdraw("write"));
    assert!(!approval.withdraw("write"));
    assert!(refusal(&mut approval, "write").is_some());
    assert_eq!(refusal(&mut approval, "append"), None);
}

#[test]
fn withdrawing_an_always_stops_a_call_that_has_not_run_yet() {
    let shared: Arc<OnceLock<Approval>> = Arc::default();
    let inside = shared.clone();
    let mut approval = Approval::new(move |question| {
        if is_about(question, "send") {
            inside.get().unwrap().withdraw("write");
        }
        Ok(Answer::Always)
    });
    shared.get_or_init(|| approval.clone());
    refusal(&mut approval, "write");

    let (_, results, written) = run(approval);
    assert_eq!(written, "b");
    assert!(results[1].contains("withdrew"), "{results:?}");
}

/// The diff of `write` shows one line of a file. The user changes that line at the first question
/// about `tool`. Returns the diffs that were shown, the results, and what ran.
fn change_at_question_about(tool: &'static str) -> (Vec<String>, Vec<String>, String) {
    let file = Arc::new(Mutex::new("-old"));
    let shown = Arc::new(Mutex::new(Vec::new()));
    let (same_file, same_shown) = (file.clone(), shown.clone());
    let approval = Approval::new(move |question| {
        same_shown.lock().unwrap().extend(question.diff.clone());
        if is_about(question, tool) {
            *same_file.lock().unwrap() = "-mine";
        }
        Ok(Answer::Always)
    });
    let (_, results, written) = run(approval.with_diff(move |question| {
        Ok(is_about(question, "write").then(|| file.lock().unwrap().to_string()))
    }));
    let shown = shown.lock().unwrap().clone();
    (shown, results, written)
}

#[test]
fn a_file_that_changes_while_its_question_waits_is_asked_about_again() {
    let (shown, _, written) = change_at_question_about("write");
    assert_eq!(shown, ["-old", "-mine"]);
    assert_eq!(written, "ab");
}

#[test]
fn a_file_that_changes_after_its_yes_is_not_written() {
    let (shown, results, written) = change_at_question_about("send");
    assert_eq!(shown, ["-old"]);
    assert_eq!(written, "b");
    assert!(results[1].contains("the file changed"), "{results:?}");
}

#[test]
fn a_subagents_question_has_its_name_and_never_goes_to_a_keyboard_that_is_not_shared() {
    let folder = tempdir().unwrap();
    let subagent = Subagent {
        task_id: "sub-1".to_string(),
        label: "tins".to_string(),
        folder: Jail::new(folder.path()).unwrap(),
        stop: StopFlag::default(),
    };
    let approval = Approval::new(|question| {
        assert_eq!(question.subagent.as_ref().unwrap().label, "tins");
        assert_eq!(question.diff.as_deref(), Some("+tea"));
        Ok(Answer::Yes)
    });
    let approval = approval.with_diff(|_| Ok(Some("+tea".to_string())));
    assert_eq!(refusal(&mut approval.for_subagent(subagent.clone()), "write"), None);

    let mut parent_only = Approval::terminal().for_subagent(subagent);
    assert_eq!(refusal(&mut parent_only, "write").as_deref(), Some(NOBODY));
}
