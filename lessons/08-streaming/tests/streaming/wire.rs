use crate::{DONE, KEY, ask_model, config, event, guarded, model, stream, text};
use lesson_kit::{Response, Server, say};
use lesson_streaming::{StopFlag, Streaming};
use miniagent::model::{client::Client, decode::decode};
use miniagent::{Message, Model, Reply, Result, Role, Value, json};
use std::time::Duration;

fn ask(server: &Server) -> (Result<Reply>, String) {
    ask_model(&model(server, &StopFlag::default()))
}

fn serve(body: impl Into<String>) -> Server {
    let body = body.into();
    Server::strict(move |_| stream(std::slice::from_ref(&body)))
}

fn summaries(reply: &Reply) -> Vec<String> {
    reply.message.tool_calls.iter().map(|call| call.summary()).collect()
}

fn fragment(index: Value, id: Value, name: Value, arguments: Value) -> String {
    let function = json!({"name": name, "arguments": arguments});
    event(json!({"tool_calls": [{"index": index, "id": id, "function": function}]}))
}

#[test]
fn a_recorded_stream_gives_what_the_same_server_sent_whole() {
    let ollama = (
        include_str!("recorded/ollama-two-calls.sse"),
        include_str!("recorded/ollama-two-calls.json"),
    );
    let llama_cpp = (
        include_str!("recorded/llama-cpp-two-calls.sse"),
        include_str!("recorded/llama-cpp-two-calls.json"),
    );
    for (events, whole) in [ollama, llama_cpp] {
        let (reply, shown) = ask(&serve(events));
        let (reply, whole) = (reply.unwrap(), decode(whole).unwrap());
        assert_eq!(summaries(&reply), summaries(&whole));
        assert_eq!((reply.usage, &reply.message.extra), (whole.usage, &whole.message.extra));
        assert_eq!((shown.as_str(), reply.message.tool_calls.len()), ("", 2));
    }
}

#[test]
fn usage_is_asked_for_unless_the_user_says_otherwise() {
    let server = serve(text("Hi") + DONE);
    ask(&server).0.unwrap();
    let mut config = config(&server);
    config.set("LLM_EXTRA_BODY", r#"{"stream_options": null}"#);
    let model = Streaming::new(Client::new(&config).unwrap(), StopFlag::default());
    model.ask(vec![Message::new(Role::User, "Hi")]).unwrap();
    let [first, second] = [0, 1].map(|number| server.received()[number].json());
    assert_eq!(first["stream"], true);
    assert_eq!(first["stream_options"], json!({"include_usage": true}));
    assert!(second["stream_options"].is_null());
}

#[test]
fn two_calls_stay_two_however_the_server_marks_them() {
    let null = || Value::Null;
    let whole = |index: Value, id: Value, name: &str| fragment(index, id, json!(name), json!("{}"));
    let open =
        |index: Value, id: &str, name: &str| fragment(index, json!(id), json!(name), json!("{"));
    let close = |index: Value, id: Value| fragment(index, id, json!(""), json!("}"));
    let (zero, one) = (|| json!(0), || json!(1));
    let ways = [
        vec![open(null(), "1", "a"), close(null(), null()), whole(null(), json!("2"), "b")],
        vec![whole(zero(), json!("1"), "a"), open(zero(), "2", "b"), close(zero(), json!(""))],
        vec![
            open(zero(), "1", "a"),
            open(one(), "2", "b"),
            close(zero(), null()),
            close(one(), null()),
        ],
        vec![
            open(zero(), "1", "a"),
            open(zero(), "2", "b"),
            close(zero(), json!("1")),
            close(zero(), json!("2")),
        ],
        vec![open(zero(), "1", "a"), close(zero(), json!("1")), whole(one(), json!("1"), "b")],
        vec![whole(zero(), json!(""), "a"), whole(zero(), json!(""), "b")],
        vec![open(null(), "1", "a"), close(zero(), null()), whole(one(), null(), "b")],
        vec![whole(zero(), null(), "a"), fragment(one(), null(), json!("b"), json!({}))],
        vec![whole(zero(), null(), "a"), fragment(one(), null(), json!("b"), null())],
    ];
    for way in ways {
        let reply = ask(&serve(way.concat() + DONE)).0.unwrap();
        assert_eq!(summaries(&reply), ["a({})", "b({})"], "{way:?}");
    }
}

#[test]
fn vendor_fields_are_gathered_to_be_sent_back() {
    let thought = |piece| {
        let detail = json!({"type": "reasoning.text", "index": 0, "text": piece});
        event(
            json!({"role": "assistant", "reasoning_content": piece, "reasoning_details": [detail]}),
        )
    };
    let signature = json!({"google": {"thought_signature": "abc"}});
    let call = json!({"id": "1", "function": {"name": "a"}, "extra_content": signature});
    let body = thought("Let me ") + &thought("see") + &event(json!({"tool_calls": [call]})) + DONE;
    let message = json!(ask(&serve(body)).0.unwrap().message);
    assert_eq!(message["reasoning_content"], "Let me see");
    let details = json!([{"type": "reasoning.text", "index": 0, "text": "Let me see"}]);
    assert_eq!(message["reasoning_details"], details);
    assert_eq!(message["tool_calls"][0]["extra_content"], signature);
}

#[test]
fn comments_crlf_no_space_no_last_newline_and_split_characters_are_all_read() {
    let last = json!({"choices": [{"delta": {"content": "🍵"}, "finish_reason": "length"}]});
    let first = text("绿茶").replace("data: ", "data:").replace('\n', "\r\n");
    let body =
        format!("\u{feff}: keep-alive\r\n\r\nevent: message\nid: 1\n{first}data:\n\ndata: {last}");
    let bytes = move || body.bytes().map(|byte| vec![byte]).collect::<Vec<_>>();
    let server = Server::strict(move |_| Response::stream(bytes(), Duration::from_micros(200)));
    let (reply, shown) = ask(&server);
    let reply = reply.unwrap();
    assert_eq!((shown.as_str(), reply.message.content.as_str()), ("绿茶🍵", "绿茶🍵"));
    assert!(reply.cut_short);
}

#[test]
fn thinking_is_neither_shown_nor_answered_wherever_the_pieces_break() {
    let quoted = "Strip it with `text.split(\"</think>\")[-1]`, or cut at \"</think>\".";
    let cases = [
        ("\n<think>a < b</think>\n\n1 <2 </", "1 <2 </"),
        ("<think>no end", ""),
        ("<b>", "<b>"),
        ("<th", "<th"),
        ("<thought>hm</thought>Yes.", "Yes."),
        ("End the tag with\n</think>\nand go on.", "End the tag with\n</think>\nand go on."),
        (quoted, quoted),
    ];
    for (content, answer) in cases {
        for size in 1..=9 {
            let piece = |bytes| text(str::from_utf8(bytes).unwrap());
            let events: String = content.as_bytes().chunks(size).map(piece).collect();
            let (reply, shown) = ask_model(&*guarded(&serve(events + DONE)));
            assert_eq!((shown.as_str(), reply.unwrap().message.content.as_str()), (answer, answer));
        }
    }
}

#[test]
fn plain_json_can_answer_a_stream_request() {
    let reply = ask(&Server::strict(|_| Response::reply(&say("Hello.")))).0;
    assert_eq!(reply.unwrap().message.content, "Hello.");
    let refusal = ask(&Server::strict(|_| Response::error(200, "no credit"))).0;
    assert!(refusal.unwrap_err().to_string().contains("no credit"));
}

#[test]
fn an_error_event_fails_with_the_servers_words_and_without_the_key() {
    let error = json!({"message": format!("overloaded {KEY}")});
    let lines = [
        format!("data: {}\n\n", json!({"error": error})),
        format!("data: {}\n\n", json!({"choices": [{"error": error}]})),
        format!("data: {}\n\n", json!({"object": "error", "message": "overloaded"})),
        format!(
            "data: {}\n\n",
            json!({"choices": [{"finish_reason": "error"}], "why": "overloaded"})
        ),
        format!("error: {error}\n"),
        "data: overloaded\n\n".to_string(),
    ];
    for line in lines {
        let error = ask(&serve(text("Hi") + &line + DONE)).0.unwrap_err().to_string();
        assert!(error.contains("overloaded") && !error.contains(KEY), "{error}");
    }
}

#[test]
fn no_shape_of_chunk_panics() {
    for odd in [json!(null), json!(1), json!("a"), json!([1]), json!({"function": 1})] {
        let deltas = [odd.clone(), json!({"tool_calls": [odd, odd], "content": odd})];
        let body = format!("data: {odd}\n{}{DONE}", deltas.map(event).concat());
        let error = ask(&serve(body)).0.err().map(|error| error.to_string());
        assert!(!error.unwrap_or_default().contains("panicked"));
    }
}

#[test]
fn a_refusal_is_the_answer_and_a_content_filter_is_a_cut() {
    let pieces = ["I cannot ", "do that."].map(|piece| event(json!({"refusal": piece})));
    let end = format!("data: {}\n\n", json!({"choices": [{"finish_reason": "content_filter"}]}));
    let reply = ask(&serve(pieces.concat() + &end)).0.unwrap();
    assert_eq!((reply.message.content.as_str(), reply.cut_short), ("I cannot do that.", true));
}
