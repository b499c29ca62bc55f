//! The many shapes in which servers reply.

use crate::harness::{Setup, assert_has, raw};
use lesson_kit::Response;
use miniagent::{Value, guards::thinking::strip_thinking, json};

fn sum(id: Value, arguments: Value) -> Value {
    json!({"id": id, "function": {"name": "calculator", "arguments": arguments}})
}

fn results(setup: &Setup) -> Vec<String> {
    let results = setup.saved().into_iter().filter(|message| message["role"] == "tool");
    results.map(|message| message["content"].as_str().unwrap().to_string()).collect()
}

#[test]
fn replies_recorded_from_real_servers_run_both_their_calls() {
    let ollama = include_str!("../samples/ollama-two-calls.json");
    for recorded in [ollama, include_str!("../samples/llama-cpp-two-calls.json")] {
        let setup = Setup::responding([Response::new(200, format!("\n\n\n{recorded}"))]);
        setup.run(&["task"]).ended(0, &[]);
        assert_eq!(results(&setup), ["48", "33"]);
    }
}

#[test]
fn unknown_fields_go_back_to_the_server_even_after_a_restart() {
    let mut call = sum(json!("a"), json!(r#"{"expression": "1"}"#));
    call["extra_content"] = json!({"google": {"thought_signature": "s"}});
    let message = json!({"content": null, "tool_calls": [call], "reasoning": "r",
        "reasoning_content": "c", "reasoning_details": [1]});
    let setup = Setup::responding([raw(message.clone())]);
    setup.run(&["one"]).ended(0, &[]);
    setup.run(&["two"]).ended(0, &[]);
    let sent = &setup.sent()[2]["messages"][2];
    for field in
        ["/reasoning", "/reasoning_content", "/reasoning_details", "/tool_calls/0/extra_content"]
    {
        assert_eq!(sent.pointer(field), message.pointer(field));
    }
}

#[test]
fn empty_and_repeated_ids_and_object_arguments_are_mended() {
    let reply = |number: u32| {
        let ids = [json!(""), json!(null), json!("x"), json!("x")];
        raw(json!({"tool_calls": ids.map(|id| sum(id, json!({"expression": number})))}))
    };
    let setup = Setup::responding([1, 2].map(reply));
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(results(&setup), [["1"; 4], ["2"; 4]].concat());
}

#[test]
fn broken_arguments_get_an_error_and_do_not_poison_the_history() {
    for (arguments, words) in [("{\"expression\": \"1", "JSON"), ("[1]", "JSON"), ("", "missing")] {
        let setup =
            Setup::responding([raw(json!({"tool_calls": [sum(json!("a"), json!(arguments))]}))]);
        setup.run(&["task"]).ended(0, &[]);
        assert_has(&results(&setup)[0], &["Error:", words, arguments]);
        assert_eq!(setup.sent()[1]["messages"][2]["tool_calls"][0]["function"]["arguments"], "{}");
    }
}

#[test]
fn content_comes_in_parts_or_with_thinking() {
    for content in [
        json!([{"type": "text", "text": "Ye"}, {"type": "text", "text": "s."}]),
        json!("<think>\nhm\n</think>\n\nYes."),
    ] {
        let setup = Setup::responding([raw(json!({"content": content, "tool_calls": null}))]);
        assert_eq!(setup.run(&["task"]).out, "Yes.\n");
    }
}

#[test]
fn an_empty_reply_fails_the_turn_and_is_not_stored() {
    for content in [json!(null), json!(" "), json!("<think>and so on")] {
        let setup =
            Setup::responding([0, 1].map(|_| raw(json!({"content": content, "tool_calls": []}))));
        assert_eq!(setup.run(&["one"]).ended(1, &["empty"]).out, "");
        setup.run(&["two"]).ended(0, &[]);
    }
}

#[test]
fn an_error_of_any_shape_is_shown_even_with_status_200() {
    let beside = r#"{"choices": [{"message": {"content": "x"}, "error": "no credit"}]}"#;
    let shapes = [r#"{"error": {"message": "no credit"}}"#, r#"{"error": "no credit"}"#];
    for body in shapes.into_iter().chain([beside, r#"["no credit"]"#, "<p>no credit</p>"]) {
        for status in [200, 400] {
            Setup::responding([Response::new(status, body)]).run(&["a"]).ended(1, &["no credit"]);
        }
    }
    Setup::responding([Response::new(200, "")]).run(&["task"]).ended(1, &["not JSON"]);
}

#[test]
fn an_answer_that_quotes_a_thinking_tag_stays_whole() {
    for answer in [
        r#"Strip it with `text.split("</think>")[-1]`"#,
        r#"Strip it with text.split("</think>")[-1]"#,
        "The </think> tag ends the thinking.",
        "It looks like this:\n```\n<think>\nhm\n</think>\n```",
        "Qwen writes <think>…</think> first.",
        "`<think>` opens it.",
        "The closing tag is:\n</think>\nIt ends the thinking.",
    ] {
        for thinking in ["", "<think>hm\n</think>\n", "<thought>hm</thought>"] {
            assert_eq!(strip_thinking(&format!("{thinking}{answer}")), answer, "{thinking}");
        }
    }
}

#[test]
fn a_refusal_is_shown_and_a_content_filter_is_a_cut() {
    let setup = Setup::responding([raw(json!({"content": null, "refusal": "I cannot."}))]);
    assert_eq!(setup.run(&["task"]).out, "I cannot.\n");

    let choice = json!({"message": {"content": "Once"}, "finish_reason": "content_filter"});
    let setup = Setup::responding([Response::json(200, &json!({"choices": [choice]}))]);
    setup.run(&["task"]).ended(1, &["cut short", "Once"]);
}
