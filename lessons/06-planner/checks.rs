use super::carry_out;
use lesson_kit::{Scripted, say};
use miniagent::{Agent, Reply, Request, Result, tools::calculator::Calculator};
use std::sync::{Arc, Mutex};

const GOAL: &str = "Total the expenses";

/// What the scripted model has been asked.
#[derive(Default)]
struct Trail {
    /// Each step that ran, and `(plan)` for each plan.
    words: Vec<String>,
    /// The text of each request for a plan.
    plan_requests: Vec<String>,
}

/// A plan is written as words, and the step `fail` fails. Every plan but the first is `new_plan`.
fn play(plan: &'static str, new_plan: &'static str, max_replans: usize) -> (bool, Trail) {
    let trail: Arc<Mutex<Trail>> = Arc::default();
    let shared = trail.clone();
    let model = Scripted::from_fn(move |request| {
        let mut trail = shared.lock().unwrap();
        let plan = if trail.plan_requests.is_empty() { plan } else { new_plan };
        reply(request, plan, &mut trail)
    });

    // Only a step's requests offer this tool, which is how the script tells them from a plan's.
    let mut agent = Agent::new(model);
    agent.tools.add(Calculator);

    match carry_out(&mut agent, GOAL, max_replans) {
        Ok(finished) => (finished, std::mem::take(&mut *trail.lock().unwrap())),
        Err(error) => panic!("carry_out returned an error: {error}"),
    }
}

fn reply(request: &Request, plan: &str, trail: &mut Trail) -> Result<Reply> {
    assert!(trail.words.len() < 15, "this would never end. Count the new plans");
    let text = &request.messages.last().unwrap().content;

    if request.tools.is_empty() {
        trail.words.push("(plan)".to_string());
        trail.plan_requests.push(text.clone());
        return Ok(say(&format!("1. {}", plan.replace(' ', "\n1. "))));
    }

    let (_, rest) = text.split_once("step now: ").ok_or("run each step with `do_step`")?;
    let step = rest.lines().next().unwrap_or_default();
    trail.words.push(step.to_string());
    Ok(say(if step == "fail" { "FAILED: no such file" } else { "DONE: found 1300" }))
}

fn expect((finished, trail): (bool, Trail), wanted: (&str, bool), why: &str) {
    let words = trail.words.join(" ");
    let got = (words.as_str(), finished);
    assert!(got == wanted, "{why}\nexpected {wanted:?}\n but got {got:?}");
}

#[test]
fn a_plan_that_works_is_followed_in_order() {
    let wanted = ("(plan) read add save", true);
    expect(play("read add save", "", 2), wanted, "Get one plan, and do each of its steps.");
}

#[test]
fn a_new_plan_replaces_what_was_left_of_the_old() {
    let wanted = ("(plan) read fail (plan) add save", true);
    let why = "After a failure, follow only the new plan.";
    expect(play("read fail stale", "add save", 1), wanted, why);
}

#[test]
fn the_planner_is_told_the_goal_and_what_has_happened() {
    let (_, trail) = play("browse fail", "save", 1);
    let [first, second] = &trail.plan_requests[..] else {
        panic!("ask for one plan at the start, and one after the failure");
    };

    assert!(first.contains(GOAL), "give `plan` the goal, in place of {first:?}");
    for fact in [GOAL, "browse", "found 1300", "no such file"] {
        assert!(second.contains(fact), "the planner needs {fact:?}, but got only {second:?}");
    }
}

#[test]
fn replanning_ends_at_the_limit() {
    let wanted = ("(plan) fail (plan) list fail (plan) list fail", false);
    expect(play("fail", "list fail", 2), wanted, "Two new plans in all, even if some steps work.");

    let wanted = ("(plan) fail", false);
    expect(play("fail save", "save", 0), wanted, "With a limit of 0, never plan again.");
}
