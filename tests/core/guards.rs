//! Replies that must not be acted on, or called a success.

use crate::harness::{Setup, assert_has, raw};
use lesson_kit::{Response, Scripted, Server, call, calls, say, with_usage};
use miniagent::{Agent, Model, Outcome, Reply, Result, Tool, Value, guards, json};
use std::sync::atomic::{AtomicUsize, Ordering};

const DELETE: &str = r#"{"name": "delete_file", "arguments": {"path": "a.txt"}}"#;

fn cut(mut reply: Reply) -> Reply {
    reply.cut_short = true;
    reply
}

#[test]
fn no_call_of_a_cut_reply_runs_and_the_model_is_told_why() {
    let write = call("write_file", json!({"path": "a.txt", "content": "hal"}));
    let as_text = say(r#"<tool_call>{"name": "write_file", "arguments": {"content": "hal"#);
    for reply in [write, as_text] {
        let setup = Setup::scripted([cut(reply), say("ok")]);
        setup.write("a.txt", "whole");
        setup.run(&["task"]).ended(0, &[]);
        assert_eq!(setup.read("a.txt"), "whole");
        assert_has(&setup.sent()[1]["messages"][3].to_string(), &["cut short", "Write less"]);
    }
}

#[test]
fn a_cut_answer_is_shown_and_stored_and_is_a_failure() {
    let setup = Setup::scripted([cut(say("Once")), say("upon")]);
    assert_eq!(
        setup.run_with_input(&[], "a\ngo on\n").ended(1, &["cut short", "Once"]).out,
        "upon\n"
    );
    assert_eq!(setup.saved()[1]["content"], "Once");
    assert!(Scripted::new([cut(say("1. Half a"))]).ask(vec![question()]).is_err());
}

fn question() -> miniagent::Message {
    miniagent::Message::new(miniagent::Role::User, "Plan it")
}

#[test]
fn calls_in_tags_and_nothing_else_are_run() {
    let call = r#"{"name": "calculator", "arguments": {"expression": "6*7"}}"#;
    let text = format!("<think>hm</think><tool_call>\n{call}\n</tool_call>\n<tool_call>{call}");
    let setup = Setup::responding([raw(json!({"content": text}))]);
    assert_eq!(setup.run(&["task"]).ended(0, &[]).err.matches("[Observe] 42").count(), 2);
}

#[test]
fn any_other_call_in_the_text_is_never_run_and_never_a_success() {
    let qwen = "<function=delete_file>\n<parameter=path>\na.txt\n</parameter>\n</function>";
    for text in [
        DELETE.to_string(),
        format!("[{DELETE}, {DELETE}]"),
        format!("```json\n{DELETE}\n```"),
        format!("I will delete it.\n<tool_call>{DELETE}</tool_call>"),
        format!("<tool_call>\n{qwen}\n</tool_call>"),
        qwen.to_string(),
    ] {
        let setup = Setup::scripted([say(&text), say("ok"), say(&text), say(&text)]);
        setup.write("a.txt", "mine");
        assert_eq!(setup.run(&["one"]).ended(0, &[]).out, "ok\n", "{text}");
        assert_eq!(setup.saved().len(), 2, "memory never sees the mistake");
        assert_eq!(setup.run(&["two"]).ended(1, &["as text", "a.txt"]).out, "");
        assert_eq!(setup.read("a.txt"), "mine");
    }
}

#[test]
fn an_answer_that_shows_a_call_stays_an_answer() {
    for text in [
        format!("You could send {DELETE}"),
        format!("```json\n{DELETE}\n```\nThat is how a call looks."),
        format!("Qwen writes:\n```\n<tool_call>{DELETE}</tool_call>\n```"),
        DELETE.replace("delete_file", "Mia"),
        "[]".to_string(),
    ] {
        assert_eq!(Setup::scripted([say(&text)]).run(&["task"]).out, text + "\n");
    }
}

#[test]
fn a_second_try_counts_both_and_keeps_the_question_in_a_full_context() {
    let model = Scripted::new([with_usage(say(""), 5, 1), with_usage(say("ok"), 7, 2)]);
    let request = miniagent::Request { messages: vec![question()], tools: vec![Poll::spec_of()] };
    let guarded = guards::around(model.clone(), Box::new(|_, _| {}));
    let usage = guarded.chat(&request, &mut |_| Ok(())).unwrap().usage.unwrap();
    assert_eq!((usage.prompt_tokens, usage.completion_tokens), (12, 3));
    assert!(guards::fit::fit(&model.requests()[1].messages, 1).contains(&question()));
}

#[test]
fn a_write_that_could_not_know_its_result_is_left_for_the_next_reply() {
    let write = |text| ("write_file", json!({"path": "a.txt", "content": text}));
    for first in [
        ("calculator", json!({"expression": "6*7"})),
        ("calculator", json!({"expression": "tea*2"})),
        ("read_file", json!({"path": "a.txt"})),
    ] {
        let setup = Setup::scripted([calls([write("before"), first, write("a guess")]), say("ok")]);
        setup.run(&["task"]).ended(0, &[]);
        assert_eq!(setup.read("a.txt"), "before");
        assert!(!setup.sent()[1].to_string().contains("a guess"));
    }
}

#[test]
fn a_sum_that_could_not_know_its_numbers_is_left_for_the_next_reply() {
    let (read, sum) = (json!({"path": "a.txt"}), json!({"expression": "2*123"}));
    let setup = Setup::scripted([calls([("read_file", read), ("calculator", sum)]), say("ok")]);
    assert!(!setup.run(&["task"]).ended(0, &["[Act] read_file"]).err.contains("246"));
}

#[test]
fn a_model_that_repeats_itself_is_told_and_then_stopped() {
    let model = Scripted::from_fn(|_| Ok(call("calculator", json!({"expression": "1"}))));
    let setup = Setup::new(Server::scripted(model));
    let ran = setup.run_with_input(&[], "one\ntwo\n");
    ran.ended(1, &["Stopped: the model keeps repeating"]);
    assert_eq!(ran.err.matches("[Observe] 1\n").count(), 4, "each run may retry once");
    assert_eq!(ran.err.matches("this very call twice").count(), 2);
    assert_eq!(setup.sent().len(), 8);
}

#[test]
fn reading_again_after_a_change_is_no_repeat() {
    let read = || ("read_file", json!({"path": "a.txt"}));
    let append = ("append_file", json!({"path": "a.txt", "line": "two"}));
    let setup =
        Setup::scripted([calls([read()]), calls([read()]), calls([append, read()]), say("ok")]);
    setup.write("a.txt", "one");
    assert!(!setup.run(&["task"]).ended(0, &["one ⏎ two"]).err.contains("twice"));
}

/// Says how often it has been asked, as a look at a running command says how long it has run.
#[derive(Default)]
struct Poll(AtomicUsize);

impl Poll {
    fn spec_of() -> Value {
        json!({"name": "poll", "description": "", "parameters": {"type": "object"}})
    }
}

impl Tool for Poll {
    fn spec(&self) -> Value {
        Poll::spec_of()
    }

    fn call(&self, _: &Value) -> Result<String> {
        Ok(format!("running for {} s", self.0.fetch_add(1, Ordering::Relaxed)))
    }
}

#[test]
fn polling_is_no_repeat() {
    let replies = std::iter::repeat_n(call("poll", json!({})), 8).chain([say("ok")]);
    let mut agent = Agent::new(Scripted::new(replies));
    guards::attach(&mut agent, |_, _| {});
    agent.tools.add(Poll::default());
    assert_eq!(agent.run("task"), Outcome::Answered("ok".into()));
    assert_eq!(agent.memory.messages[16].content, "running for 7 s");
}

#[test]
fn a_limit_for_one_minute_is_tried_again_and_a_spent_one_is_not() {
    let busy = |words| Response::error(429, words).header("Retry-After", "0");
    let setup = Setup::responding([busy("insufficient_quota: Allocated quota exceeded")]);
    assert!(!setup.run(&["task"]).ended(0, &["[Retry]"]).err.contains("credit"));

    let setup = Setup::responding([busy("you have reached your session usage limit")]);
    setup.run(&["task"]).ended(1, &["session usage limit"]);
    assert_eq!(setup.sent().len(), 1);
}
