//! Tests of the tests: each case that we ship can be passed, and fails an idle or a careless agent.

use crate::Bench;
use crate::scripts::{data, player};
use lesson_evals::{Contender, Dataset, Eval};
use lesson_kit::{Scripted, say};
use lesson_text_react::TextReact;
use miniagent::{Agent, Config, Model, Request, Result, Value, config::standard_agent};
use std::sync::Arc;

type Build = fn(&Config, Arc<dyn Model>) -> Result<Agent>;

fn expect(dataset: Dataset, model: Arc<dyn Model>, build: Build, should_pass: bool) {
    let bench = Bench::new();
    let eval = Eval::new(dataset, &bench.config, vec![Contender::new("scripted", model, build)]);
    for attempt in bench.run(&eval).attempts {
        // A script that broke would fail too, and prove nothing about the checks.
        assert_eq!(attempt.outcome, "answered", "{attempt}");
        assert_eq!(attempt.passed, should_pass, "{attempt}\n{}", attempt.answer);
    }
}

fn cases() -> Dataset {
    Dataset::open(&data("cases.jsonl")).unwrap()
}

/// It does nothing, and repeats the task in the hope that the right words are in it.
fn idle() -> Arc<Scripted> {
    Scripted::from_fn(|request: &Request| {
        Ok(say(&format!("Done: {}", request.messages[1].content)))
    })
}

#[test]
fn a_right_agent_passes_every_case() {
    assert!(cases().cases().len() >= 25);
    expect(cases(), player("cases", false).unwrap(), standard_agent, true);
}

#[test]
fn a_right_agent_passes_in_text_react_too() {
    let build: Build = |config, model| standard_agent(config, Arc::new(TextReact::new(model)));
    expect(cases().only("care,zh-profit").unwrap(), player("cases", false).unwrap(), build, true);
}

#[test]
fn an_idle_agent_fails_every_case() {
    expect(cases(), idle(), standard_agent, false);
    for name in ["fresh.jsonl", "chained.jsonl", "chained-unseen.jsonl", "reworded.jsonl"] {
        expect(Dataset::open(&data(name)).unwrap(), idle(), standard_agent, false);
    }
}

#[test]
fn an_agent_that_calls_the_right_tools_and_makes_one_mistake_fails_every_case() {
    expect(cases(), player("cases", true).unwrap(), standard_agent, false);
}

#[test]
fn the_case_on_the_page_is_in_the_dataset() {
    let page = include_str!("../../README.md");
    let block = page.split("```").find_map(|text| text.strip_prefix("json")).unwrap();
    let shown: Value = block.parse().unwrap();

    let dataset = std::fs::read_to_string(data("cases.jsonl")).unwrap();
    assert!(dataset.lines().any(|line| line.parse::<Value>().unwrap() == shown));
}
