use lesson_budgets::{Budget, Limits};
use lesson_common::StopFlag;
use lesson_jail::{Answer, Approval};
use lesson_kit::{Scripted, TempDir, call, say, tempdir, with_usage};
use lesson_subagents::{Child, Inheritance, MAX_RUNNING, Phase, Subagents};
use lesson_subagents::{is_from_subagents, is_notice};
use miniagent::{Agent, Event, Jail, Model, OnText, Outcome, Reply, Request, Role, ToolCall};
use miniagent::{Result, Value, executor::run_call, hook::emit, json, tools::files};
use std::sync::{Arc, Barrier, mpsc};
use std::{fs, thread, time::Duration};

struct Family {
    folder: TempDir,
    rules: Inheritance,
    subagents: Subagents,
    /// It answers every message with "Noted."
    parent: Agent,
}

fn family(model: Arc<dyn Model>) -> Family {
    family_with(model, Approval::nobody(), Budget::default())
}

fn family_with(model: Arc<dyn Model>, approval: Approval, budget: Budget) -> Family {
    let folder = tempdir().unwrap();
    let workspace = Jail::new(folder.path()).unwrap();
    let rules = Inheritance { workspace, stop: StopFlag::default(), approval, budget };
    let build = move |folder: &Jail, _: &StopFlag| {
        let mut child = Agent::new(model.clone());
        files::add_tools(&mut child.tools, folder);
        Ok(child)
    };
    let subagents = Subagents::new(rules.clone(), build, |_, _| Ok(()));
    let mut parent = Agent::new(Scripted::from_fn(|_| Ok(say("Noted."))));
    miniagent::guards::attach(&mut parent, |_, _| {});
    subagents.attach(&mut parent);
    Family { folder, rules, subagents, parent }
}

impl Family {
    fn call(&self, name: &str, arguments: Value) -> String {
        run_call(&self.parent.tools, &ToolCall::new(name, arguments)).text
    }

    fn spawn(&self) -> String {
        self.call("spawn", json!({"task": "Count", "label": "tins"}))
    }

    /// Waits for every child without delivering anything.
    fn ended(&self) -> Vec<Child> {
        while !self.subagents.list().iter().all(Child::has_ended) {
            thread::sleep(Duration::from_millis(2));
        }
        self.subagents.list()
    }
}

/// Streams until it is stopped.
struct Endless;

impl Model for Endless {
    fn chat(&self, _: &Request, on_text: OnText) -> Result<Reply> {
        loop {
            on_text(".")?;
            thread::sleep(Duration::from_millis(2));
        }
    }
}

fn answering() -> Arc<Scripted> {
    Scripted::from_fn(|_| Ok(with_usage(say("12 tins"), 70, 30)))
}

/// Writes a file, and answers with what came of that.
fn writing() -> Arc<Scripted> {
    Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap() {
            last if last.role == Role::Tool => say(&last.content),
            _ => call("write_file", json!({"path": "a.txt", "content": "tea"})),
        })
    })
}

#[test]
fn a_child_sees_only_its_task_and_cannot_spawn() {
    let model = answering();
    let mut family = family(model.clone());
    family.subagents.turn(&mut family.parent, "A secret");
    family.spawn();
    family.ended();
    let request = &model.requests()[0];
    assert_eq!(request.messages.len(), 2);
    assert_eq!(request.messages[1].content, "Count");
    let has = |name| request.tools.iter().any(|tool| tool["name"] == name);
    assert!(has("read_file") && !has("spawn"));
}

#[test]
fn children_work_at_the_same_time() {
    let together = Barrier::new(MAX_RUNNING);
    let family = family(Scripted::from_fn(move |_| {
        together.wait();
        Ok(say("here"))
    }));
    (0..MAX_RUNNING).for_each(|_| _ = family.spawn());
    assert!(family.ended().iter().all(|child| child.phase == Phase::Done));
}

#[test]
fn a_result_that_was_waited_for_or_looked_at_is_not_delivered_again() {
    let family = family(answering());
    for (tool, id) in [("subagent_wait", "sub-1"), ("subagent_status", "sub-2")] {
        family.spawn();
        family.ended();
        assert_eq!(
            family.call(tool, json!({"task_id": id})),
            format!("{id} (tins) is done: 12 tins")
        );
    }
    assert_eq!(family.subagents.wait_for_notice(), None);
}

#[test]
fn of_many_takers_exactly_one_gets_the_result() {
    let family = family(answering());
    family.spawn();
    family.ended();
    assert_eq!(family.call("list_subagents", json!({})), "sub-1 (tins) is done");
    let subagents = &family.subagents;
    let notices: Vec<String> = thread::scope(|scope| {
        let takers: Vec<_> = (0..8).map(|_| scope.spawn(|| subagents.take_notice())).collect();
        takers.into_iter().filter_map(|taker| taker.join().unwrap()).collect()
    });
    assert_eq!(notices.len(), 1);
    assert!(is_notice(&notices[0]) && notices[0].ends_with("12 tins"));
}

#[test]
fn a_chat_gets_the_result_before_its_next_message_and_only_then() {
    let mut family = family(answering());
    family.spawn();
    family.ended();
    family.subagents.turn(&mut family.parent, "And now?");
    family.subagents.turn(&mut family.parent, "And now?");
    let messages = &family.parent.memory.messages;
    let notices: Vec<bool> = messages.iter().map(is_from_subagents).collect();
    assert_eq!(notices, [true, false, false, false, false]);
}

#[test]
fn a_resumed_turn_does_not_go_through_the_planner() {
    let mut family = family(answering());
    family.parent.use_planner = true;
    family.spawn();
    let notice = family.subagents.wait_for_notice().unwrap();
    assert_eq!(
        family.subagents.resume(&mut family.parent, &notice),
        Outcome::Answered("Noted.".into())
    );
    assert_eq!(family.parent.memory.messages[0].content, notice);
    assert!(is_from_subagents(&family.parent.memory.messages[0]));
    assert!(family.parent.use_planner);
}

#[test]
fn a_user_who_pastes_a_result_is_still_the_user() {
    let mut family = family(answering());
    family.spawn();
    let pasted = family.subagents.wait_for_notice().unwrap();
    family.subagents.turn(&mut family.parent, &pasted);
    assert!(!is_from_subagents(&family.parent.memory.messages[0]));
}

#[test]
fn a_parent_that_keeps_spawning_stops_resuming_and_loses_nothing() {
    let mut family = family(answering());
    let mut resumes = 0;
    while family.spawn().starts_with("Started") && family.subagents.wait_for_notice().is_some() {
        resumes += 1;
    }
    assert_eq!(resumes, 10);
    family.subagents.turn(&mut family.parent, "Hello?");
    assert!(family.parent.memory.messages[0].content.contains("sub-11"));
}

#[test]
fn the_number_running_is_bounded_and_cancelling_frees_a_place() {
    let family = family(Arc::new(Endless));
    (0..MAX_RUNNING).for_each(|_| _ = family.spawn());
    assert!(family.spawn().starts_with("Error: 4 subagents are running already"));
    family.call("cancel_subagent", json!({"task_id": "sub-2"}));
    let waited = family.call("subagent_wait", json!({"task_id": " SUB-2"}));
    assert_eq!(waited, "sub-2 (tins) was cancelled");
    let other = family.call("subagent_wait", json!({"task_id": "sub-1", "timeout": "0"}));
    assert!(other.contains("still running"), "{other}");
    let later = family.call("subagent_wait", json!({"task_id": "sub-1", "timeout": 1}));
    assert_ne!(other, later, "an equal result would count as a repeat");
    assert!(family.spawn().starts_with("Started sub-5"));
    family.subagents.shut_down();
}

#[test]
fn stopping_the_parent_cancels_its_children_and_resumes_nothing() {
    let family = family(Arc::new(Endless));
    family.spawn();
    family.rules.stop.stop();
    assert_eq!(family.spawn(), "Error: interrupted");
    family.rules.stop.reset();
    assert_eq!(family.ended()[0].phase, Phase::Cancelled);
    assert_eq!(family.subagents.wait_for_notice(), None);
}

#[test]
fn the_parent_hears_of_a_child_that_the_user_cancelled_with_the_next_message() {
    let mut family = family(Arc::new(Endless));
    family.spawn();
    family.subagents.cancel("sub-1");
    assert_eq!(family.subagents.wait_for_notice(), None);

    family.subagents.turn(&mut family.parent, "And now?");
    assert!(family.parent.memory.messages[0].content.ends_with("sub-1 (tins) was cancelled"));
}

#[test]
fn after_a_stop_a_finished_result_waits_for_the_next_message() {
    let family = family(answering());
    family.spawn();
    family.ended();
    family.rules.stop.stop();
    assert_eq!(family.subagents.take_notice(), None);
    family.rules.stop.reset();
    assert!(family.subagents.take_notice().is_some());
}

#[test]
fn a_child_has_its_parents_always_answers() {
    let approval = Approval::new(|question| match question.subagent {
        Some(_) => Ok(Answer::Nobody),
        None => Ok(Answer::Always),
    });
    let mut family = family_with(writing(), approval, Budget::default());
    family.spawn();
    assert!(family.ended()[0].final_content.as_ref().unwrap().contains("nobody is there to ask"));
    assert!(!family.folder.path().join("subagents/sub-1/a.txt").exists());

    let write = ToolCall::new("write_file", json!({}));
    miniagent::Hook::refuse(&mut family.rules.approval, &write, false).unwrap();
    family.spawn();
    family.ended();
    let written = fs::read_to_string(family.folder.path().join("subagents/sub-2/a.txt"));
    assert_eq!(written.unwrap(), "tea");
}

#[test]
fn children_spend_the_parents_budget() {
    let mut limits = Limits::default();
    limits.tokens = Some(100);
    let family = family_with(answering(), Approval::nobody(), Budget::new(limits).unwrap());
    family.spawn();
    assert_eq!(family.ended()[0].usage.prompt_tokens, 70);
    assert_eq!(family.rules.budget.spent().tokens(), 100);
    family.spawn();
    assert!(family.ended()[1].error.as_ref().unwrap().contains("BUDGET_TOKENS"));
}

#[test]
fn a_child_that_fails_or_panics_is_reported() {
    let failing = Scripted::from_fn(|_| Err("no server".into()));
    let panicking = Scripted::from_fn(|_| std::panic::resume_unwind(Box::new(())));
    for (model, why) in [(failing, "no server"), (panicking, "the subagent crashed")] {
        let family = family(model);
        family.spawn();
        assert!(family.subagents.wait_for_notice().unwrap().ends_with(&format!("failed: {why}")));
    }
}

#[test]
fn files_are_copied_and_an_old_folder_is_not_used_again() {
    let family = family(answering());
    let root = family.folder.path();
    fs::create_dir_all(root.join("subagents/sub-1")).unwrap();
    fs::create_dir(root.join("may")).unwrap();
    fs::write(root.join("may/orders.csv"), "1,jasmine").unwrap();
    family.call("spawn", json!({"task": "Count", "files": ["may/orders.csv"]}));
    family.ended();
    assert_eq!(fs::read(root.join("subagents/sub-2/may/orders.csv")).unwrap(), b"1,jasmine");
}

#[test]
fn bad_arguments_say_what_to_do_and_start_nothing() {
    let family = family(answering());
    for (tool, arguments, advice) in [
        ("spawn", json!({"task": " "}), "`task` is empty"),
        ("spawn", json!({"task": "x", "files": "a.csv"}), "a list of paths"),
        ("spawn", json!({"task": "x", "files": ["../a.csv"]}), "inside the workspace"),
        ("spawn", json!({"task": "x", "files": ["a.csv"]}), "is not a file"),
        ("subagent_wait", json!({"task_id": "sub-9"}), "Start one with spawn"),
        ("spawn", json!({"task": "x", "folder": "may"}), "is not a folder"),
        ("spawn", json!({"task": "x", "folder": ["may"]}), "`folder`"),
        ("spawn", json!({"task": "x", "folder": ".."}), "inside the workspace"),
        ("spawn", json!({"task": "x", "folder": ".", "files": ["a"]}), "not both"),
        ("subagent_wait", json!({"task_id": "sub-1", "timeout": 601}), "from 0 to 600"),
        ("cancel_subagent", json!({}), "`task_id` is missing"),
    ] {
        let result = family.call(tool, arguments);
        assert!(result.starts_with("Error:") && result.contains(advice), "{result}");
    }
    assert_eq!(family.call("list_subagents", json!({})), "There are no subagents.");
}

#[test]
fn clearing_the_conversation_drops_its_results() {
    let mut family = family(answering());
    family.spawn();
    emit(&mut family.parent.hooks, Event::Cleared).unwrap();
    assert_eq!(family.subagents.wait_for_notice(), None);
}

#[test]
fn a_look_at_a_child_of_a_cleared_conversation_does_not_make_its_result_owed_again() {
    let (gate, entered) = (Arc::new(Barrier::new(2)), Arc::new(Barrier::new(2)));
    let (child_gate, child_entered) = (gate.clone(), entered.clone());
    let mut family = family(Scripted::from_fn(move |_| {
        child_entered.wait();
        child_gate.wait();
        Ok(say("12 tins"))
    }));
    family.spawn();
    entered.wait();
    emit(&mut family.parent.hooks, Event::Cleared).unwrap();
    family.call("subagent_status", json!({"task_id": "sub-1"}));
    gate.wait();
    assert!(family.ended()[0].delivered);
}

#[test]
fn a_childs_question_reaches_the_parents_asker_with_its_name() {
    let approval = Approval::new(|question| {
        let child = question.subagent.as_ref().unwrap();
        assert!(child.label == "tins" && child.folder.root.ends_with(&child.task_id));
        Ok(if child.task_id == "sub-1" { Answer::Yes } else { Answer::No })
    });
    let family = family_with(writing(), approval, Budget::default());
    family.spawn();
    family.spawn();
    family.ended();

    assert!(family.folder.path().join("subagents/sub-1/a.txt").exists());
    assert!(!family.folder.path().join("subagents/sub-2/a.txt").exists());
    let result = family.call("subagent_wait", json!({"task_id": "sub-2"}));
    assert!(result.contains("[Not run, as the user refused: write_file]"), "{result}");
}

#[test]
fn a_result_says_that_nobody_could_be_asked_even_if_the_child_claims_success() {
    let write = call("write_file", json!({"path": "a.txt", "content": "tea"}));
    let family = family(Scripted::new([write, say("I wrote it.")]));
    family.spawn();
    let notice = family.subagents.wait_for_notice().unwrap();
    assert!(notice.contains("nobody was there to approve: write_file]: I wrote it."), "{notice}");
}

#[test]
fn cancelling_a_child_withdraws_its_question_and_leaves_the_parent_running() {
    let (asked, is_asked) = mpsc::channel();
    let approval = Approval::new(move |question| {
        asked.send(()).unwrap();
        while !question.is_withdrawn() {
            thread::sleep(Duration::from_millis(2));
        }
        Ok(Answer::No)
    });
    let family = family_with(writing(), approval, Budget::default());
    family.spawn();
    is_asked.recv().unwrap();
    family.subagents.cancel("sub-1");

    let child = family.ended().remove(0);
    assert_eq!((child.phase, child.refused.len()), (Phase::Cancelled, 0));
    assert!(!family.rules.stop.is_stopped());
}

#[test]
fn a_stop_at_a_childs_question_stops_the_parent_too() {
    let approval = Approval::new(|_| Err(miniagent::Stop("Ctrl-C".into()).into()));
    let family = family_with(writing(), approval, Budget::default());
    family.spawn();
    assert_eq!(family.ended()[0].phase, Phase::Cancelled);
    assert!(family.rules.stop.is_stopped());
}

#[test]
fn spawn_does_not_claim_to_only_read_and_yet_needs_no_approval_of_its_own() {
    let mut family = family(answering());
    let spawn = ToolCall::new("spawn", json!({"task": "Count"}));
    assert!(!family.parent.tools.only_reads(&spawn));
    let refusal = miniagent::Hook::refuse(&mut family.rules.approval, &spawn, false);
    assert_eq!(refusal.unwrap(), None);
}

#[test]
fn a_child_works_in_the_folder_that_it_is_given_and_in_a_project_gets_no_new_one() {
    let mut family = family_with(writing(), Approval::yes(), Budget::default());
    family.subagents.in_project = true;
    family.subagents.attach(&mut family.parent);
    let root = family.folder.path();
    fs::create_dir(root.join("may")).unwrap();
    family.call("spawn", json!({"task": "Write", "folder": "may"}));
    family.call("spawn", json!({"task": "Write", "folder": ""}));

    let folders: Vec<String> = family.ended().iter().map(Child::folder).collect();
    assert_eq!(folders, ["may", "."]);
    assert!(root.join("may/a.txt").exists() && root.join("a.txt").exists());
    assert!(!root.join("subagents").exists());
}
