use super::run;
use lesson_kit::{Scripted, calls, say};
use miniagent::{Outcome, Registry, Reply, Request, Role, json, tools::calculator::Calculator};

const HISTORY: &str = "After the task must come the reply itself, and then one Role::Tool \
    message for each of its calls, with that call's id as its `tool_call_id`.";

/// A reply that calls the calculator once for each sum. Each sum is its call's id too.
fn compute(sums: &[&str]) -> Reply {
    let mut reply = calls(sums.iter().map(|sum| ("calculator", json!({"expression": sum}))));
    for (call, sum) in reply.message.tool_calls.iter_mut().zip(sums) {
        call.id = sum.to_string();
    }
    reply
}

/// Runs the learner's loop for up to three steps. Returns its outcome, and what it sent.
fn play(replies: Vec<Reply>) -> (Outcome, Vec<Request>) {
    let (model, mut tools) = (Scripted::new(replies), Registry::default());
    tools.add(Calculator);
    let outcome = match run(&*model, &tools, "Add up the order", 3) {
        Ok(outcome) => outcome,
        Err(error) if error.to_string().starts_with("invalid") => panic!("{error}.\n{HISTORY}"),
        Err(error) => panic!("the loop returned an error: {error}"),
    };
    assert!(!model.requests().is_empty(), "the model was never asked: call `model.chat`");
    (outcome, model.requests())
}

/// The tool results in the last request.
fn results(requests: &[Request]) -> Vec<&str> {
    let messages = requests.last().unwrap().messages.iter();
    messages.filter(|message| message.role == Role::Tool).map(|message| &*message.content).collect()
}

#[test]
fn a_reply_with_no_calls_is_the_answer() {
    let (outcome, _) = play(vec![say("Hello.")]);
    assert!(outcome == Outcome::Answered("Hello.".into()), "expected Answered, got {outcome:?}");
}

#[test]
fn every_request_offers_the_tools() {
    let (_, requests) = play(vec![compute(&["1+1"]), say("2")]);
    let offered = requests.iter().all(|request| request.tools.len() == 1);
    assert!(offered, "put `tools.specs()` in each request. `model.ask` sends no tools");
}

#[test]
fn every_result_so_far_goes_back_to_the_model() {
    let (_, requests) = play(vec![compute(&["4*12", "2*9"]), compute(&["48+18"]), say("66")]);
    let got = results(&requests);
    assert!(got == ["48", "18", "66"], "expected the results 48, 18, 66, got {got:?}.\n{HISTORY}");
}

#[test]
fn words_beside_a_call_are_not_the_answer() {
    let mut reply = compute(&["4*12"]);
    reply.message.content = "Let me see.".to_string();
    let (outcome, _) = play(vec![reply, say("48")]);
    let wanted = Outcome::Answered("48".into());
    assert!(outcome == wanted, "go on whenever `tool_calls` is not empty. Got {outcome:?}");
}

#[test]
fn a_failed_tool_does_not_end_the_run() {
    let (_, requests) = play(vec![compute(&["1/0"]), say("That has no answer.")]);
    let told = results(&requests).first().is_some_and(|text| text.starts_with("Error:"));
    assert!(told, "send a tool's error to the model, like any other result");
}

#[test]
fn a_failed_model_does_end_the_run() {
    let model = Scripted::from_fn(|_| Err("the server is down".into()));
    let ending = run(&*model, &Registry::default(), "Hi", 3);
    let failed = matches!(ending, Err(_) | Ok(Outcome::Failed(_)));
    assert!(failed, "pass the model's error on with `?`. Got {ending:?}");
}

#[test]
fn the_loop_gives_up_after_max_steps() {
    let (outcome, requests) = play(["1", "2", "3", "4", "5"].map(|sum| compute(&[sum])).to_vec());
    assert!(requests.len() == 3, "max_steps is 3, but the loop asked {} times", requests.len());
    assert!(outcome == Outcome::StepLimit(3), "expected StepLimit(3), got {outcome:?}");
}
