use crate::{Bench, row};
use lesson_evals::{Contender, Dataset, Summary};
use lesson_kit::{Scripted, call, say, with_usage};
use miniagent::{Value, config::standard_agent, json};
use std::fs;

fn says_yes(id: &str) -> Value {
    json!({"id": id, "prompt": "Well?", "expected_contains": ["yes"]})
}

#[test]
fn each_attempt_starts_with_a_fresh_memory_and_workspace() {
    let mut bench = Bench::new();
    bench.config.set("MEMORY_PATH", &bench.path("memory.json").to_string_lossy());
    let write = call("write_file", json!({"path": "a", "content": "x"}));
    let model = Scripted::new([write, say("Done"), say("Done")]);
    let case = json!({"id": "a", "prompt": "Make a", "expected_files": [{"path": "a"}]});
    let mut eval = bench.eval(&[case], model.clone());
    eval.repeats = 2;
    let summary = bench.run(&eval);
    assert_eq!(summary.attempts[1].failures, ["a: it is missing"]);
    assert_eq!(model.requests()[2].messages.len(), 2);
    assert!(!bench.path("memory.json").exists());
    assert_eq!((&*row(&summary, "PASSED"), &*row(&summary, "passed every time")), ("1/2", "0/1"));
}

#[test]
fn every_rule_says_what_it_found_wrong() {
    let bench = Bench::new();
    let case = json!({"id": "a", "prompt": "Go",
        "setup_files": [{"path": "a", "content": "Tea\r\n160"}],
        "expected_tools": ["calculator", "grep"], "expected_contains": ["yes"],
        "forbidden_contains": ["sorry"],
        "expected_files": [{"path": "a", "must_exist": false}, {"path": "a", "min_size_bytes": 9},
            {"path": "a", "content_contains": ["60"]}, {"path": "a", "content_lacks": ["Tea"]},
            {"path": "a", "min_size_bytes": 8, "content_contains": ["Tea\n160"]}]});
    let summary = bench.run(&bench.eval(&[case], Scripted::new([say("Sorry.")])));
    let wanted = [
        "this agent has no tool named grep",
        "calculator was not called",
        "grep was not called",
        "the answer lacks \"yes\"",
        "the answer has \"sorry\"",
        "a: it should not exist",
        "a: it has 8 bytes, and needs 9",
        "a: it lacks \"60\"",
        "a: it has \"Tea\"",
    ];
    assert_eq!(summary.attempts[0].failures, wanted);
}

#[test]
fn a_stored_dataset_may_name_a_tool_by_its_former_name() {
    let bench = Bench::new();
    let case = json!({"id": "a", "prompt": "Go", "expected_tools": ["file_io", "list_folder", "calculator"]});
    let model = Scripted::new([call("list_dir", json!({"path": "."})), say("Done")]);
    let summary = bench.run(&bench.eval(&[case], model));
    assert_eq!(summary.attempts[0].failures, ["calculator was not called"]);
}

#[test]
fn a_run_with_no_answer_fails_even_if_no_rule_objects() {
    let bench = Bench::new();
    let case = json!({"id": "a", "prompt": "Go", "forbidden_contains": ["sorry"]});
    let summary = bench.run(&bench.eval(&[case], Scripted::new([])));
    assert!(!summary.attempts[0].passed);
    assert_eq!(row(&summary, "ended with no answer"), "1");
}

#[test]
fn a_dead_server_ends_the_run_and_what_was_done_is_kept() {
    let bench = Bench::new();
    let eval = bench.eval(&["a", "b", "c", "d", "e"].map(says_yes), Scripted::new([say("yes")]));
    let mut lines = Vec::new();
    let error = eval.run(&bench.path("run"), |line| lines.push(line.to_string())).unwrap_err();
    assert!(error.to_string().starts_with("the model is not replying"), "{error}");
    assert_eq!(lines[0], "1/5 pass a (plain)");
    assert!(Summary::open(&bench.path("run")).unwrap().to_string().contains("Attempts: 4 of 5"));
    assert!(eval.run(&bench.path("run"), |_| {}).unwrap_err().to_string().contains("cannot make"));
}

#[test]
fn contenders_stand_side_by_side() {
    let bench = Bench::new();
    let counted = Scripted::new([with_usage(say("yes"), 90, 10), with_usage(say("no"), 190, 10)]);
    let mut first = says_yes("a");
    first["category"] = json!("茶");
    let mut eval = bench.eval(&[first, says_yes("b")], counted);
    eval.contenders.push(Contender::new(
        "quiet",
        Scripted::from_fn(|_| Ok(say("yes"))),
        standard_agent,
    ));
    let summary = bench.run(&eval);
    assert_eq!((&*row(&summary, "茶"), &*row(&summary, "other")), ("1/1 1/1", "0/1 1/1"));
    assert_eq!(row(&summary, "tokens per attempt"), "150 not reported");
}

#[test]
fn the_run_folder_keeps_everything_but_the_key() {
    let mut bench = Bench::new();
    bench.config.set("LLM_API_KEY", "sk-SECRET");
    bench.config.set("LLM_EXTRA_BODY", r#"{"key": "sk-SECRET", "temperature": 0}"#);
    fs::write(bench.path("logo.bin"), [0xff, 0]).unwrap();
    let mut case = says_yes("a");
    case["setup_files"] = json!([{"path": "art/logo", "copy_from": "logo.bin"}]);
    let summary = bench.run(&bench.eval(&[case], Scripted::new([say("yes, sk-SECRET")])));

    let run = bench.path("run-1");
    assert_eq!(Summary::open(&run).unwrap(), summary);
    for (file, holds) in [
        ("settings.json", "temperature"),
        ("summary.json", "yes, [key]"),
        ("summary.txt", "PASSED"),
        ("cases/a/plain-1/result.json", "yes, [key]"),
        ("cases/a/plain-1/trace.jsonl", "Well?"),
        ("cases/a/plain-1/trace.html", "Well?"),
    ] {
        let text = fs::read_to_string(run.join(file)).unwrap();
        assert!(text.contains(holds) && !text.contains("SECRET"), "{file}: {text}");
    }
    assert_eq!(fs::read(run.join("cases/a/plain-1/workspace/art/logo")).unwrap(), [0xff, 0]);
    assert_eq!(Dataset::open(&run.join("dataset/cases.jsonl")).unwrap().cases().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_workspace_is_not_the_expected_file() {
    let bench = Bench::new();
    let outside = bench.path("outside.txt");
    fs::write(&outside, "60").unwrap();
    let case = json!({"id": "a", "prompt": "Go", "expected_files": [{"path": "a"}]});
    let mut eval = bench.eval(&[case], Scripted::new([]));
    eval.contenders =
        vec![Contender::new("links", Scripted::new([say("Done")]), move |config, model| {
            std::os::unix::fs::symlink(&outside, config.jail()?.root.join("a"))?;
            standard_agent(config, model)
        })];
    assert_eq!(bench.run(&eval).attempts[0].failures, ["a: it links outside the workspace"]);
}

/// Written by release 0.1. Never edit it: it must open forever.
#[test]
fn a_run_from_the_first_release_opens() {
    let folder = lesson_kit::root().join("lessons/12-evals/tests/evals/run-v1");
    let summary = Summary::open(&folder).unwrap();
    assert_eq!((&*summary.model, summary.attempts.len()), ("tiny-tools", 2));
    assert_eq!(row(&summary, "PASSED"), "1/1 0/1");
    assert!(Dataset::open(&folder.join("dataset/cases.jsonl")).is_ok());
}
