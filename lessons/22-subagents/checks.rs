use super::Delegate;
use lesson_kit::{Scripted, call, say};
use miniagent::{Registry, Tool, json, tools::calculator::Calculator};
use std::sync::Arc;

fn delegate(model: &Arc<Scripted>) -> Delegate {
    let mut tools = Registry::default();
    tools.add(Calculator);
    Delegate { model: model.clone(), tools }
}

#[test]
fn the_parent_is_told_how_to_call_it() {
    let spec = delegate(&Scripted::new([])).spec();
    assert!(spec["name"] == "delegate", "keep the name `delegate`");
    let description = spec["description"].as_str().unwrap_or_default();
    assert!(!description.is_empty(), "give the spec a `description` that says when to use it");

    let parameters = &spec["parameters"];
    assert!(parameters["type"] == "object", "`parameters` needs \"type\": \"object\"");
    assert!(parameters["properties"]["task"]["type"] == "string", "add `task`, as a string");
    assert!(parameters["required"] == json!(["task"]), "list `task` under `required`");
}

#[test]
fn the_child_uses_its_tools_and_only_its_answer_comes_back() {
    let model = Scripted::new([call("calculator", json!({"expression": "6*7"})), say("42 tins")]);
    let result = delegate(&model).call(&json!({"task": "Count the tins"}));
    let answer = result.expect("the child answered, so the result should be Ok");
    assert!(answer == "42 tins", "return the child's answer alone, not {answer:?}");

    let requests = model.requests();
    let task = &requests[0].messages.last().unwrap().content;
    assert!(task == "Count the tins", "give the child the text of `task`, not {task:?}");
    let observed = &requests[1].messages.last().unwrap().content;
    assert!(observed == "42", "give the child `self.tools`. Its call got: {observed}");
}

#[test]
fn every_call_gets_a_child_with_an_empty_memory() {
    let model = Scripted::new([say("12"), say("3")]);
    let tool = delegate(&model);
    for task in ["Count the tins", "Count the pots"] {
        tool.call(&json!({"task": task})).expect("the child answered, so the result should be Ok");
    }
    let remembers = model.requests()[1].messages.iter().any(|sent| sent.content.contains("tins"));
    assert!(!remembers, "the second child saw the first task. Build a new agent in each call");
}

#[test]
fn a_child_that_fails_is_an_error_that_says_why() {
    let model = Scripted::from_fn(|_| Err("the server is down".into()));
    let result = delegate(&model).call(&json!({"task": "Count the tins"}));
    let error = result.expect_err("the child failed, so the result should be Err").to_string();
    assert!(error.contains("the server is down"), "pass on the child's reason, not {error:?}");
}

#[test]
fn a_child_that_never_answers_is_an_error() {
    let model = Scripted::from_fn(|_| Ok(call("calculator", json!({"expression": "1+1"}))));
    let result = delegate(&model).call(&json!({"task": "Count the tins"}));
    assert!(!model.requests().is_empty(), "run the child");
    assert!(result.is_err(), "the child reached its limit of steps, and that is not an answer");
}

#[test]
fn a_call_with_no_task_starts_no_child() {
    let model = Scripted::new([say("Hello")]);
    let error = delegate(&model).call(&json!({})).expect_err("a missing `task` should be an Err");
    assert!(error.to_string().contains("task"), "the error should name `task`. Use `text_arg`");
    assert!(model.requests().is_empty(), "check the arguments before you run the child");
}
