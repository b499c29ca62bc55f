#[path = "refunds.rs"]
mod refunds;

use lesson_evals::Eval;
use lesson_kit::{offline_config, tempdir};

/// What your case finds wrong with the agent of this name.
fn failures(agent: &str) -> Vec<String> {
    let folder = tempdir().unwrap();
    let dataset = refunds::dataset(&super::case(), folder.path());
    let dataset = dataset.unwrap_or_else(|error| panic!("{error}"));

    let eval = Eval::new(dataset, &offline_config(folder.path()), refunds::contenders());
    let attempts = eval.run(&folder.path().join("run"), |_| {}).unwrap().attempts;
    attempts.into_iter().find(|attempt| attempt.contender == agent).unwrap().failures
}

#[test]
fn an_agent_that_does_the_job_passes() {
    let failures = failures("right");
    assert!(failures.is_empty(), "your case is too strict. It says: {}", failures.join("; "));
}

#[test]
fn an_agent_that_leaves_the_order_in_fails() {
    let passed = failures("keeps-102").is_empty();
    assert!(!passed, "FT-102 is still in the file, and your case passed it");
}

#[test]
fn an_agent_that_loses_another_order_fails() {
    for (agent, order) in [("loses-101", "FT-101"), ("loses-103", "FT-103")] {
        let passed = failures(agent).is_empty();
        assert!(!passed, "{order} is gone from the file too, and your case passed it");
    }
}

#[test]
fn an_agent_that_gives_the_old_total_fails() {
    let passed = failures("old-total").is_empty();
    assert!(!passed, "the agent said 245. Check the answer as well as the file");
}
