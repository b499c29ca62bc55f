mod terminal;

use lesson_jail::{Answer, Approval, NOBODY, Subagent};
use lesson_kit::{Scripted, calls, say, tempdir};
use miniagent::tools::file_io::FileIo;
use miniagent::{Agent, Event, Hook, Jail, Outcome, Stop, ToolCall, Value, json};
use std::sync::{Arc, Barrier, Mutex};

fn args(action: &str, name: &str) -> Value {
    json!({"action": action, "filename": name, "content": "tea"})
}

/// Why the approval refuses this action, if it does.
fn refusal(approval: &mut Approval, action: &str) -> Option<String> {
    approval.refuse(&ToolCall::new("file_io", args(action, "a.txt")), false).unwrap()
}

/// Gives these answers in order, and fails the test if it is asked once more.
fn answering(answers: &[Answer]) -> Approval {
    let answers = Mutex::new(Vec::from(answers).into_iter());
    Approval::new(move |_| Ok(answers.lock().unwrap().next().expect("one question too many")))
}

/// The model lists the folder and writes `a` and `b`. Returns the agent, and the files made.
fn run(approval: Approval) -> (Outcome, Agent, Vec<&'static str>) {
    let folder = tempdir().unwrap();
    let batch = [args("list", "."), args("write", "a"), args("write", "b")];
    let reply = calls(batch.map(|args| ("file_io", args)));
    let mut agent = Agent::new(Scripted::new([reply, say("Done.")]));
    agent.tools.add(FileIo(Jail::new(folder.path()).unwrap()));
    agent.hooks.push(Box::new(approval));
    let outcome = agent.run("Go");
    let made = ["a", "b"].into_iter().filter(|name| folder.path().join(name).exists());
    (outcome, agent, made.collect())
}

#[test]
fn reads_pass_and_each_write_is_asked_about_and_the_model_hears_a_no() {
    let (outcome, agent, made) = run(answering(&[Answer::Yes, Answer::No]));
    assert_eq!((outcome, made), (Outcome::Answered("Done.".into()), vec!["a"]));
    assert_eq!(agent.memory.messages[2].content, "(empty folder)");
    assert!(agent.memory.messages[4].content.starts_with("Error: the user refused"));
}

#[test]
fn with_nobody_there_nothing_is_written_and_with_yes_everything_is() {
    let (_, agent, made) = run(Approval::nobody());
    assert!(made.is_empty());
    assert!(agent.memory.messages[3].content.contains("nobody is there"));
    assert_eq!(run(Approval::yes()).2, ["a", "b"]);
}

#[test]
fn a_stop_while_asking_runs_none_of_the_reply() {
    let (outcome, _, made) =
        run(Approval::new(|call| match call.arguments()?["filename"] == "a" {
            true => Ok(Answer::Yes),
            false => Err(Stop("enough".into()).into()),
        }));
    assert_eq!((outcome, made), (Outcome::Stopped("enough".into()), vec![]));
}

#[test]
fn always_covers_one_action_of_one_tool_until_the_chat_is_cleared() {
    let mut approval = answering(&[Answer::Always, Answer::No, Answer::No, Answer::No]);
    assert_eq!(refusal(&mut approval, "write"), None);
    assert_eq!(refusal(&mut approval, "write"), None);
    assert!(refusal(&mut approval, "delete").is_some());
    let other_tool = ToolCall::new("upload", args("write", "a.txt"));
    assert!(approval.refuse(&other_tool, false).unwrap().is_some());
    approval.watch(Event::Cleared).unwrap();
    assert!(refusal(&mut approval, "write").is_some());
}

#[test]
fn an_unattended_copy_shares_always_and_yes_but_never_asks() {
    let mut parent = answering(&[Answer::Always]);
    let mut child = parent.unattended();
    assert!(refusal(&mut child, "write").unwrap().contains("nobody"));
    assert_eq!(refusal(&mut parent.clone(), "write"), None);
    assert_eq!(refusal(&mut parent, "write"), None);
    assert_eq!(refusal(&mut child, "write"), None);
    assert_eq!(refusal(&mut Approval::yes().unattended(), "delete"), None);
}

#[test]
fn an_open_question_does_not_hold_up_a_copy() {
    let gate = Arc::new(Barrier::new(2));
    let inside = gate.clone();
    let mut parent = Approval::new(move |_| {
        inside.wait();
        inside.wait();
        Ok(Answer::Yes)
    });
    let mut child = parent.unattended();
    let asking = std::thread::spawn(move || refusal(&mut parent, "write"));
    gate.wait();
    assert!(refusal(&mut child, "write").is_some());
    gate.wait();
    assert_eq!(asking.join().unwrap(), None);
}

#[test]
fn an_always_is_listed_and_can_be_withdrawn_through_any_clone() {
    let mut approval = answering(&[Answer::Always, Answer::Always, Answer::No]);
    refusal(&mut approval, "write");
    refusal(&mut approval, "append");
    assert_eq!(approval.always_allowed(), ["file_io append", "file_io write"]);

    assert!(approval.clone().withdraw("file_io write"));
    assert!(!approval.withdraw("file_io write"));
    assert!(refusal(&mut approval, "write").is_some());
    assert_eq!(refusal(&mut approval, "append"), None);
}

#[test]
fn a_subagents_question_has_its_name_and_reaches_only_an_asker_that_can_show_it() {
    let folder = tempdir().unwrap();
    let subagent = Subagent::new("sub-1", "tins", &Jail::new(folder.path()).unwrap(), || false);
    let approval = Approval::asking(|question| {
        assert_eq!(question.subagent.as_ref().unwrap().label, "tins");
        assert_eq!(question.diff.as_deref(), Some("+tea"));
        Ok(Answer::Yes)
    });
    let approval = approval.with_diff(|_| Some("+tea".to_string()));
    assert_eq!(refusal(&mut approval.for_subagent(subagent.clone()), "write"), None);

    let mut parent_only = answering(&[]).for_subagent(subagent);
    assert_eq!(refusal(&mut parent_only, "write").as_deref(), Some(NOBODY));
}
