use super::{sample, tool_calls};
use lesson_what_the_model_sees::{Recording, TokenModel, shop};
use serde_json::{Value, json};

const CALL: &str = r#"<tool_call>
{"name": "read_file", "arguments": {"path": "stock.txt"}}
</tool_call>"#;

/// How often each score wins, out of 100 numbers spread evenly from 0 to 1.
fn wins(scores: &[f64], temperature: f64) -> Vec<usize> {
    let mut wins = vec![0; scores.len()];
    for step in 0..100 {
        let index = sample(scores, temperature, (f64::from(step) + 0.5) / 100.0);
        assert!(index < scores.len(), "{index} is not the index of one of {scores:?}");
        wins[index] += 1;
    }
    wins
}

/// Scores whose weights at temperature 1 are as 1 to 6 to 3.
fn scores() -> [f64; 3] {
    [1.0, 6.0, 3.0].map(f64::ln)
}

#[test]
fn at_temperature_0_the_highest_score_always_wins() {
    assert_eq!(wins(&[1.0, 3.0, 2.0], 0.0), [0, 100, 0], "do not divide by a temperature of 0");
    assert_eq!(wins(&[-5.0, -7.0, -2.0], 0.0), [0, 0, 100], "a score can be negative");
}

#[test]
fn each_score_wins_as_often_as_its_weight_says() {
    assert_eq!(wins(&scores(), 1.0), [10, 60, 30], "multiply `random` by the total weight");
    assert_eq!(sample(&scores(), 1.0, 0.05), 0, "keep the weights in the order of the scores");
}

#[test]
fn a_lower_temperature_favours_the_best_score() {
    assert_eq!(wins(&scores(), 0.5), [2, 78, 20], "divide by the temperature before `exp`");
}

#[test]
fn large_scores_do_not_overflow() {
    assert_eq!(wins(&[30.0, 30.0], 0.01), [50, 50], "subtract the highest score before `exp`");
}

#[test]
fn a_call_has_the_form_that_lesson_0_reads() {
    let calls = tool_calls(CALL).expect("this call is well formed");
    assert_eq!(calls.len(), 1, "there is one call in:\n{CALL}");
    assert_eq!(calls[0]["type"], "function");
    assert_eq!(calls[0]["function"]["name"], "read_file");

    let arguments = calls[0]["function"]["arguments"].as_str();
    let arguments = arguments.expect("`arguments` must be JSON inside a string");
    assert_eq!(arguments.parse::<Value>().ok(), Some(json!({"path": "stock.txt"})));
}

#[test]
fn two_calls_get_two_ids_and_other_text_is_no_call() {
    let calls = tool_calls(&format!("I will look.\n{CALL}\n{CALL}\nDone.")).unwrap();
    assert_eq!(calls.len(), 2, "a reply can have several calls, with text around them");
    assert!(calls.iter().all(|call| call["id"].is_string()), "each call needs an id");
    assert_ne!(calls[0]["id"], calls[1]["id"], "a result finds its call by the id");

    let answer = r#"We have {"name": "sencha"} in stock."#;
    assert!(tool_calls(answer).unwrap().is_empty(), "without the tags, JSON is only text");
}

#[test]
fn a_broken_call_is_an_error() {
    for (part, why) in [
        ("</tool_call>", "the model was stopped before it closed the call"),
        ("}}", "the JSON is broken"),
        (r#""name": "read_file", "#, "the call has no name"),
    ] {
        let text = CALL.replace(part, "");
        assert!(tool_calls(&text).is_err(), "return an error, because {why}:\n{text}");
    }
}

#[test]
fn together_they_turn_the_recorded_model_s_scores_into_a_call() {
    let recording = Recording::read(include_str!("recordings/run.jsonl")).unwrap();
    let model = TokenModel(&recording);
    let prompt = model.prompt(&shop::request(shop::QUESTION)).unwrap();

    let text = model.write(&prompt, 100, |candidates| {
        let scores: Vec<f64> = candidates.iter().map(|candidate| candidate.score).collect();
        sample(&scores, 0.0, 0.5)
    });
    let calls = tool_calls(&text.expect("at temperature 0, take the highest score")).unwrap();
    assert_eq!(calls.len(), 1, "the model wrote one call");
    assert_eq!(calls[0]["function"]["name"], "read_file");
}
