//! `cargo lesson run 27`: lesson 0's loop, with your two functions in place of a server's.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod wiring;

use lesson_kit::Lesson;
use lesson_what_the_model_sees::{TokenModel, shop};
use miniagent::Result;
use miniagent::console::{print_answer, show};
use serde_json::{Value, json};
use std::process::ExitCode;

const MAX_STEPS: usize = 5;
const MAX_TOKENS: usize = 200;

fn main() -> ExitCode {
    Lesson::new(27, "Your sampler chooses each token, and your parser finds the calls.")
        .option("--temperature T", "with --local: from 0, the default, to 2")
        .option("--record FILE", "with --local: save the model's answers")
        .start_run(
            |lesson| wiring::recorded(lesson, include_str!("recordings/run.jsonl"), answer),
            |lesson| wiring::real(lesson, answer),
        )
}

fn answer(lesson: &Lesson, model: &TokenModel) -> Result<()> {
    let temperature = match lesson.value("--temperature").unwrap_or("0").parse() {
        Ok(number @ 0.0..=2.0) => number,
        _ => return Err("--temperature must be a number from 0 to 2".into()),
    };
    let question = lesson.task.as_deref().unwrap_or(shop::QUESTION);
    let mut request = shop::request(question);
    eprintln!("You> {question}");

    for _ in 0..MAX_STEPS {
        let text = model.write(&model.prompt(&request)?, MAX_TOKENS, |candidates| {
            let scores: Vec<f64> = candidates.iter().map(|candidate| candidate.score).collect();
            learner::sample(&scores, temperature, fastrand::f64())
        })?;

        let calls = learner::tool_calls(&text).map_err(|error| format!("{error}, in:\n{text}"))?;
        if calls.is_empty() {
            print_answer(&text);
            return Ok(());
        }
        show("Text", &text);

        let messages = request["messages"].as_array_mut().ok_or("there are no messages")?;
        messages.push(json!({"role": "assistant", "tool_calls": calls}));
        for call in &calls {
            messages.push(run(call));
        }
    }
    Err(format!("no answer after {MAX_STEPS} steps").into())
}

/// Runs a call, and returns the message with its result.
fn run(call: &Value) -> Value {
    let name = call["function"]["name"].as_str().unwrap_or_default();
    let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
    show("Act", &format!("{name}({arguments})"));

    let result = shop::run_tool(name, arguments);
    show("Observe", result);
    json!({"role": "tool", "tool_call_id": call["id"], "content": result})
}
