use lesson_evals::{Contender, Dataset, Eval};
use lesson_kit::{Scripted, call, offline_config, say, tempdir};
use miniagent::{config::standard_agent, json};

const ALL: &str = "FT-101,120\nFT-102,45\nFT-103,80\n";
const RIGHT: &str = "FT-101,120\nFT-103,80\n";

/// What your case finds wrong with an agent that leaves these orders and reports this total.
fn failures(orders: &str, total: u32) -> Vec<String> {
    let folder = tempdir().unwrap();
    let path = folder.path().join("case.jsonl");
    std::fs::write(&path, super::case().to_string()).unwrap();
    let dataset = Dataset::open(&path).unwrap_or_else(|error| panic!("{error}"));
    let model = Scripted::new([
        call("file_io", json!({"action": "read", "filename": "orders.csv"})),
        call("file_io", json!({"action": "write", "filename": "orders.csv", "content": orders})),
        call("calculator", json!({"expression": total})),
        say(&format!("I took out FT-102. The total is now {total}.")),
    ]);
    let contenders = vec![Contender::new("scripted", model, standard_agent)];
    let eval = Eval::new(dataset, &offline_config(folder.path()), contenders);
    eval.run(&folder.path().join("run"), |_| {}).unwrap().attempts.remove(0).failures
}

#[test]
fn an_agent_that_does_the_job_passes() {
    let failures = failures(RIGHT, 200);
    assert!(failures.is_empty(), "your case is too strict. It says: {}", failures.join("; "));
}

#[test]
fn an_agent_that_leaves_the_order_in_fails() {
    assert!(!failures(ALL, 200).is_empty(), "FT-102 is still in the file, and your case passed it");
}

#[test]
fn an_agent_that_loses_another_order_fails() {
    for left in ["FT-101,120\n", "FT-103,80\n"] {
        assert!(!failures(left, 200).is_empty(), "the file held only {left:?}, and that passed");
    }
}

#[test]
fn an_agent_that_gives_the_old_total_fails() {
    assert!(!failures(RIGHT, 245).is_empty(), "it said 245. Check the answer as well as the file");
}
