use crate::{Bench, row};
use lesson_evals::{Contender, Judge, Summary};
use lesson_kit::{Response, Scripted, Server, call, say};
use miniagent::{Value, config::standard_agent, json};
use std::fs;

/// An agent passes the rules, and the judge says `words`. Also returns what the judge was sent.
fn judged(words: &'static str, with_image: bool) -> (Summary, Value) {
    judged_at("", words, with_image)
}

fn judged_at(path: &str, words: &'static str, with_image: bool) -> (Summary, Value) {
    let mut bench = Bench::new();
    let server = Server::strict(move |_| Response::reply(&say(words)));
    bench.config.set("LLM_LOCAL_URL", &format!("{}{path}", server.url));
    bench.config.set("JUDGE_MODEL", "wiser");
    let case = json!({"id": "a", "prompt": "Make a poster", "expected_contains": ["made"],
        "setup_files": [{"path": "same.txt", "content": "untouched"},
            {"path": "old", "content": ""}]});
    let write = json!({"path": "words.txt", "content": "Fresh sencha"});
    let disguise = json!({"source": "words.txt", "destination": "art/words.png"});
    let delete = json!({"path": "old"});
    let model = Scripted::new([
        call("write_file", write),
        call("rename_file", disguise),
        call("delete_file", delete),
        say("I made it"),
    ]);
    let mut eval = bench.eval(&[case], model.clone());
    eval.contenders = vec![Contender::new("plain", model, move |config, model| {
        fs::write(config.jail()?.root.join(".env"), "hidden")?;
        fs::write(config.jail()?.root.join("credentials.json"), "hidden")?;
        if with_image {
            fs::write(config.jail()?.root.join("poster"), b"\x89PNG\r\n")?;
        }
        standard_agent(config, model)
    })];
    eval.judge = Some(Judge::new(&bench.config).unwrap());
    (bench.run(&eval), server.received()[0].json())
}

#[test]
fn the_judge_sees_the_task_the_answer_and_what_changed() {
    let (summary, sent) =
        judged("Sure!\n```json\n{\"reason\": \"Good\", \"pass\": true}\n```", false);
    assert_eq!(sent["model"], "wiser");
    let text = sent["messages"][1]["content"].as_str().unwrap();
    for part in ["Make a poster", "I made it", "Fresh sencha", r#""files_deleted":["old"]"#] {
        assert!(text.contains(part), "{text}");
    }
    assert!(!text.contains("untouched") && !text.contains("hidden"), "{text}");
    assert_eq!(row(&summary, "judge passed"), "1/1");
}

#[test]
fn an_image_is_sent_as_an_image() {
    let (_, sent) = judged(r#"{"pass": true}"#, true);
    let parts = sent["messages"][1]["content"].as_array().unwrap();
    let images: Vec<&str> =
        parts.iter().filter_map(|part| part["image_url"]["url"].as_str()).collect();
    assert_eq!(images, ["data:image/png;base64,iVBORw0K"]);

    let (_, to_ollama) = judged_at("/api", r#"{"pass": true}"#, true);
    assert_eq!(to_ollama["messages"][1]["images"], json!(["iVBORw0K"]));
}

#[test]
fn the_judge_reports_beside_the_rules_and_never_overrules_them() {
    let (summary, _) = judged(r#"{"pass": false, "reason": "Dull"}"#, false);
    assert!(summary.attempts[0].passed);
    assert_eq!(summary.attempts[0].judge.as_ref().unwrap().reason, "Dull");
    assert_eq!(row(&summary, "judge disagreed"), "1");
}

#[test]
fn a_reply_that_is_no_verdict_counts_neither_way() {
    let (summary, _) = judged("It might pass, true.", false);
    assert_eq!(row(&summary, "judge passed"), "0/0");
    assert_eq!(row(&summary, "judge gave no verdict"), "1");
}

#[test]
fn any_model_can_be_the_judge() {
    let bench = Bench::new();
    let case = json!({"id": "a", "prompt": "Greet me", "expected_contains": ["hello"]});
    let mut eval = bench.eval(&[case], Scripted::new([say("Hello")]));
    let judge = Scripted::new([say(r#"{"reason": "Polite", "pass": true}"#)]);
    eval.judge = Some(Judge { name: "scripted".into(), model: judge.clone() });

    assert_eq!(row(&bench.run(&eval), "judge passed"), "1/1");
    assert!(judge.requests()[0].messages[1].content.contains("Greet me"));
}
