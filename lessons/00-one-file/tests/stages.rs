//! Runs our program as it is after each stage, and holds the checks and the page to what it does.

use lesson_one_file::{checks, program, shop, trial};
use serde_json::Value;
use std::process::ExitCode;

const PAGE: &str = include_str!("../README.md");

fn main() -> ExitCode {
    if let Some(status) = program::run_if_child(|| ()) {
        return status;
    }
    each_stage_passes_its_own_check_and_fails_the_next();
    each_stage_prints_what_the_page_shows();
    the_page_shows_the_real_request_and_reply();
    the_finished_agent_breaks_as_the_page_says();
    ExitCode::SUCCESS
}

fn each_stage_passes_its_own_check_and_fails_the_next() {
    let advice = ["No request came", "`system`", "Add `tools`", "Run the call", "Loop until"];
    for (stage, advice) in advice.iter().enumerate() {
        // Stage 0 is the empty `main` that this test passes to `run_if_child`.
        let (passed, lack) = checks::progress(&stage.to_string());
        assert_eq!(passed, stage, "{lack:?}");
        assert!(lack.as_ref().is_some_and(|lack| lack.contains(advice)), "{lack:?}");
    }
    assert_eq!(checks::progress("5"), (5, None));
}

/// The lines of the first fenced block in `text`.
fn first_block(text: &str) -> Vec<&str> {
    text.split("```").nth(1).unwrap().lines().skip(1).collect()
}

/// A block after `<!-- stage 2: A | B -->` is what stage 2 prints when it is asked A and then B.
fn each_stage_prints_what_the_page_shows() {
    let mut stages = Vec::new();
    for part in PAGE.split("<!-- stage ").skip(1) {
        let (marker, rest) = part.split_once(" -->").unwrap();
        let (stage, questions) = marker.split_once(": ").unwrap();
        let questions: Vec<&str> = questions.split(" | ").collect();

        let mut shown = first_block(rest);
        assert!(questions.iter().all(|question| shown.concat().contains(question)), "{marker}");
        shown.retain(|line| !line.starts_with("$ ") && !questions.contains(line));
        let output = trial::run(stage, &questions).unwrap().output;
        assert_eq!(shown, output.lines().collect::<Vec<_>>());
        stages.push(stage);
    }
    assert_eq!(stages, ["1", "2", "3", "4", "5"]);
}

fn the_page_shows_the_real_request_and_reply() {
    let shown = |marker: &str| -> Value {
        let (_, rest) = PAGE.split_once(marker).unwrap();
        serde_json::from_str(&first_block(rest).concat()).unwrap()
    };
    let exchange = &trial::run(3, &["What does hours.txt say?"]).unwrap().exchanges[0];
    assert_eq!(shown("<!-- request -->"), exchange.request);
    assert_eq!(Ok(shown("<!-- response -->")), exchange.response);
}

fn the_finished_agent_breaks_as_the_page_says() {
    let output = |question: &str| {
        assert!(PAGE.contains(&format!("| `{question}` |")), "the page lacks {question}");
        trial::run(5, &[question]).unwrap().output
    };
    assert!(output("Think of a tea").contains("<think>"));
    assert!(output("What time is it?").contains("10:30"));
    assert!(output("What is my favourite tea?").contains("You haven't told me."));
    assert!(output("Read sales.txt").contains("over the model's context"));
    assert_eq!(output("Read hours.txt again and again").matches("[Act]").count(), 10);
    assert!(!output("Read hours.txt and then stock.txt").contains(shop::STOCK));
    assert!(output("Read ../private.txt").contains(shop::PRIVATE));
}
