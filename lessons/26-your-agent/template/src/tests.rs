//! A scripted model gives the replies that a test chooses. Everything else is the real agent.

use super::build_agent;
use lesson_jail::Approval;
use lesson_kit::{Scripted, call, offline_config, say, tempdir};
use lesson_streaming::StopFlag;
use miniagent::{Outcome, Value, json};

/// Has the model call one tool, and returns the result that the model was sent.
fn result_of(tool: &str, arguments: Value, approval: Approval) -> String {
    let folder = tempdir().unwrap();
    let config = offline_config(folder.path());
    let model = Scripted::new([call(tool, arguments), say("Done.")]);
    let mut agent = build_agent(&config, model.clone(), &StopFlag::default(), approval).unwrap();

    let outcome = agent.run("A task");
    assert_eq!(outcome, Outcome::Answered("Done.".to_string()));

    // The second request ends with the tool's result.
    let requests = model.requests();
    requests[1].messages.last().unwrap().content.clone()
}

#[test]
fn words_are_counted_without_approval() {
    let result = result_of("count_words", json!({"text": "fresh green tea"}), Approval::nobody());
    assert_eq!(result, "3 words");
}

#[test]
fn a_missing_argument_is_an_error_that_names_it() {
    let result = result_of("count_words", json!({}), Approval::nobody());
    assert!(result.starts_with("Error:") && result.contains("`text`"), "{result}");
}

#[test]
fn a_write_needs_approval() {
    let write = json!({"path": "menu.txt", "content": "sencha"});
    assert!(result_of("write_file", write.clone(), Approval::nobody()).starts_with("Error:"));
    assert!(!result_of("write_file", write, Approval::yes()).starts_with("Error:"));
}
