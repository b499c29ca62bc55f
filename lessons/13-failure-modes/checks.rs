#[path = "customer.rs"]
mod customer;

use super::{CAUSE, Cause, set_up};
use lesson_kit::Scripted;
use miniagent::{Agent, Observation, Outcome, ToolCall, executor::run_call, json};

fn agent() -> Agent {
    let mut agent = Agent::new(Scripted::from_fn(customer::model));
    set_up(&mut agent);
    agent
}

fn stock_of(tea: &str) -> Observation {
    run_call(&agent().tools, &ToolCall::new("stock", json!({"tea": tea})))
}

#[test]
fn the_cause_is_the_one_in_the_trace() {
    let advice = match CAUSE {
        Cause::NotFoundYet => "read the trace with `cargo lesson run 13`, and set CAUSE",
        Cause::ModelAnsweredWithoutTheTool => "look again: does the trace have a `tool` line?",
        Cause::ModelMisreadTheResult => "look again: does the answer differ from the result?",
        Cause::ResultWasCut => "look again: a result that was cut ends with `[cut: …]`",
        Cause::QuestionLeftTheContext => "look again: is the answer about another question?",
        _ => return,
    };
    panic!("{advice}");
}

#[test]
fn the_question_gets_the_right_answer() {
    let outcome = agent().run(customer::QUESTION);
    let is_right = matches!(&outcome, Outcome::Answered(answer) if answer.contains("14"));
    assert!(is_right, "there are 14 tins, but the run ended with {outcome:?}");
}

#[test]
fn the_same_failure_cannot_happen_with_another_tea() {
    let result = stock_of("green tea").text;
    let is_a_count = result.starts_with(|letter: char| letter.is_ascii_digit());
    assert!(!is_a_count, "asked for \"green tea\", the tool says {result:?}. Does it know that?");

    let helps = result.contains("sencha") && result.contains("rooibos");
    assert!(helps, "the result {result:?} should tell the model which names it can try");
}

#[test]
fn a_tea_that_is_sold_out_is_not_an_error() {
    let result = stock_of("rooibos");
    assert!(result.ok && result.text.contains('0'), "rooibos has 0 tins. Got {:?}", result.text);
}
