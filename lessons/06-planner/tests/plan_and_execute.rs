use lesson_kit::{Scripted, call, say};
use lesson_planner::PlanAndExecute;
use miniagent::tools::calculator::Calculator;
use miniagent::{Agent, Event, Hook, Outcome, Reply, Result, Stop, json};
use std::sync::{Arc, mpsc};

fn compute(sum: &str) -> Reply {
    call("calculator", json!({"expression": sum}))
}

fn agent_on(model: &Arc<Scripted>) -> Agent {
    let mut agent = Agent::new(model.clone());
    agent.tools.add(Calculator);
    miniagent::guards::attach(&mut agent, |_, _| ());
    agent
}

/// Returns the outcome and the lines of progress.
fn run(agent: &mut Agent, max_replans: usize) -> (Outcome, Vec<String>) {
    let mut lines = Vec::new();
    let progress = |label: &str, text: &str| lines.push(format!("{label}: {text}"));
    let outcome = PlanAndExecute::new(max_replans).run(agent, "the accounts", progress);
    (outcome, lines)
}

fn asked(model: &Scripted, request: usize) -> String {
    model.requests()[request].messages.last().unwrap().content.clone()
}

#[test]
fn steps_run_in_order_and_know_the_earlier_results_even_past_the_window() {
    let model = Scripted::new(["1. Add\n2. Save", "DONE: 48", "DONE: saved", "All set."].map(say));
    let mut agent = agent_on(&model);
    (agent.window, agent.use_planner) = (1, true);
    let (outcome, lines) = run(&mut agent, 2);
    assert_eq!(outcome, Outcome::Answered("All set.".into()));
    assert_eq!(lines, ["Doing 1/2: Add", "Done: 48", "Doing 2/2: Save", "Done: saved"]);
    let second = "Goal: the accounts\nDone: Add (48)\nDo only this step now: Save";
    assert!(asked(&model, 2).starts_with(second));
    assert!(agent.use_planner);
}

#[test]
fn a_failure_replaces_the_rest_of_the_plan_and_the_planner_is_told_why() {
    let plans = ["1. A\n2. B\n3. Stale", "DONE: a", "FAILED: no file", "1. C", "DONE: c", "End."];
    let model = Scripted::new(plans.map(say));
    let (outcome, lines) = run(&mut agent_on(&model), 1);
    assert_eq!(outcome, Outcome::Answered("End.".into()));
    assert_eq!(lines[3..], ["Failed: no file", "Re-plan: 1 of 1", "Doing 2/2: C", "Done: c"]);
    assert!(asked(&model, 3).contains("Done: A (a)\nFailed: B (no file)"));
}

#[test]
fn replanning_is_bounded_and_the_user_learns_what_was_done() {
    for max_replans in [0, 1, 3] {
        let round = ["1. A\n2. B", "DONE: a", "FAILED: no file"].map(say);
        let model = Scripted::new(round.into_iter().cycle().take(30));
        let (outcome, _) = run(&mut agent_on(&model), max_replans);
        let Outcome::Stopped(reason) = outcome else { panic!("{outcome:?}") };
        assert!(reason.contains("Done: A") && reason.contains("no file"), "{reason}");
        assert_eq!(model.requests().len(), 3 * (max_replans + 1));
    }
}

#[test]
fn a_step_is_judged_by_its_marker_or_else_by_its_last_result() {
    for (sum, answer, wanted) in [
        ("1", "**Failed:** no file", "Failed: no file"),
        ("1", "I looked.\r\nFAILED：没有文件", "Failed: I looked.\r\n没有文件"),
        ("1", "FAILED", "Failed: FAILED"),
        ("1", "Failed orders: none", "Done: Failed orders: none"),
        ("1/0", "done: it is undefined", "Done: it is undefined"),
        ("1/0", "Sorry.", "Failed: Error:"),
    ] {
        let model = Scripted::new([say("1. A"), compute(sum), say(answer), say("End.")]);
        let (_, lines) = run(&mut agent_on(&model), 0);
        assert!(lines[1].starts_with(wanted), "{answer}: {lines:?}");
    }
}

#[test]
fn a_step_that_never_ends_counts_as_failed() {
    let model = Scripted::new([say("1. A"), compute("1"), say("1. B"), say("DONE"), say("End.")]);
    let mut agent = agent_on(&model);
    agent.max_steps = 1;
    let (outcome, lines) = run(&mut agent, 1);
    assert_eq!(outcome, Outcome::Answered("End.".into()));
    assert!(lines[1].starts_with("Failed: no end"));
}

#[test]
fn with_no_usable_first_plan_the_goal_is_run_as_it_is() {
    for plan in ["Happy to help!".to_string(), "1. Again\n".repeat(21)] {
        let model = Scripted::new([say(&plan), say("Hello.")]);
        assert_eq!(run(&mut agent_on(&model), 2), (Outcome::Answered("Hello.".into()), vec![]));
        assert_eq!(asked(&model, 1), "the accounts");
    }
}

#[test]
fn with_no_usable_second_plan_the_task_is_not_called_a_success() {
    let model = Scripted::new(["1. A", "FAILED: no file", "I see no way."].map(say));
    let (outcome, _) = run(&mut agent_on(&model), 2);
    assert!(matches!(outcome, Outcome::Stopped(reason) if reason.contains("no new plan")));
}

#[test]
fn a_dead_model_in_a_step_is_not_replanned() {
    let model = Scripted::new([say("1. A")]);
    assert!(matches!(run(&mut agent_on(&model), 2).0, Outcome::Failed(_)));
    assert_eq!(model.requests().len(), 2);
}

struct Endings(mpsc::Sender<Outcome>);

impl Hook for Endings {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Finished(outcome) = event {
            self.0.send(outcome.clone())?;
        }
        Ok(())
    }
}

#[test]
fn a_stop_while_planning_or_in_a_step_ends_the_task_and_hooks_hear_it_once() {
    for can_plan in [false, true] {
        let model = Scripted::from_fn(move |request| {
            let planning = request.tools.is_empty();
            if planning && can_plan { Ok(say("1. A")) } else { Err(Stop("enough".into()).into()) }
        });
        let (sender, endings) = mpsc::channel();
        let mut agent = agent_on(&model);
        agent.hooks.push(Box::new(Endings(sender)));
        let (outcome, _) = run(&mut agent, 2);
        assert_eq!(outcome, Outcome::Stopped("enough".into()));
        assert_eq!(Vec::from_iter(endings.try_iter()), [outcome]);
        assert_eq!(model.requests().len(), 1 + usize::from(can_plan));
    }
}

#[test]
fn in_a_chat_the_planner_sees_the_last_answer() {
    let model = Scripted::new(["March was 1300.", "1. A", "DONE", "End."].map(say));
    let mut agent = agent_on(&model);
    agent.run("March?");
    run(&mut agent, 0);
    assert!(asked(&model, 1).contains("March was 1300."));
}

#[test]
fn a_step_about_the_users_file_is_not_done_until_a_call_has_used_that_file() {
    let write = call("write_file", json!({"path": "a.txt", "content": "42"}));
    let plan = say("1. Write the result to a.txt.");
    for (work, wanted) in [
        (vec![say("DONE: saved")], "no tool call used a.txt"),
        (vec![compute("6*7"), say("42")], "no tool call used a.txt"),
        (vec![write, say("DONE: saved")], "saved"),
    ] {
        let folder = lesson_kit::tempdir().unwrap();
        let model = Scripted::new([vec![plan.clone()], work, vec![say("End.")]].concat());
        let config = lesson_kit::offline_config(folder.path());
        let mut agent = miniagent::config::standard_agent(&config, model).unwrap();
        let hooks_before = agent.hooks.len();

        let mut reports = Vec::new();
        let progress = |_: &str, text: &str| reports.push(text.to_string());
        PlanAndExecute::new(0).run(&mut agent, "Put 6*7 in a.txt", progress);
        assert_eq!(reports[1], wanted);
        assert_eq!(agent.hooks.len(), hooks_before);
    }
}

#[test]
fn a_file_that_only_mentions_an_error_is_not_a_failure() {
    let folder = lesson_kit::tempdir().unwrap();
    let config = lesson_kit::offline_config(folder.path());
    std::fs::write(config.jail().unwrap().root.join("log"), "Error: no tea").unwrap();
    let read = call("read_file", json!({"path": "log"}));
    let model = Scripted::new([say("1. A"), read, say("No tea."), say("End.")]);
    let mut agent = miniagent::config::standard_agent(&config, model).unwrap();
    assert_eq!(run(&mut agent, 0).1[1], "Done: No tea.");
}
