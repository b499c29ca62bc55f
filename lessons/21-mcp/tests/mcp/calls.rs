use crate::{assert_has, awkward, call, tools_of};
use lesson_mcp::Server;
use lesson_streaming::StopFlag;
use miniagent::{Registry, Value, json};
use std::{thread, time::Duration};

fn wait_until_held(tools: &Registry) {
    while !tools.find("mcp_t_heard").unwrap().call(&json!({})).unwrap().contains("\"hold\"") {
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn arguments_arrive_as_they_were_written() {
    let args = json!({"note": "绿茶\n\"two\" lines", "tins": [1, 2.5]});
    assert_eq!(call(&tools_of(awkward("current")), "echo", args.clone()), args.to_string());
}

#[test]
fn every_kind_of_answer_becomes_text_or_an_error() {
    let tools = tools_of(awkward("current"));
    let result = |result| call(&tools, "answer", json!({"result": result}));
    let text = json!({"type": "text", "text": "12 tins"});
    assert_eq!(result(json!({"content": [text], "isError": true})), "Error: 12 tins");
    let both = |words: &str, structured: Value| {
        let content = json!([{"type": "text", "text": words}]);
        result(json!({"content": content, "structuredContent": structured}))
    };
    assert_eq!(both("Found it", json!({"n": 12})), "Found it\n{\"n\":12}");
    assert_eq!(both(r#"{ "n": 12 }"#, json!({"n": 12})), r#"{ "n": 12 }"#);
    assert_eq!(both("12 tins", json!({"result": "12 tins"})), "12 tins");
    assert_eq!(result(json!({"content": [], "structuredContent": {"n": 12}})), r#"{"n":12}"#);
    assert_eq!(result(json!({"content": []})), "(no output)");
    let mixed = json!({"content": [{"type": "image", "mimeType": "image/png", "data": "AAAA"},
        {"type": "resource", "resource": {"uri": "shop:a", "text": "inside"}},
        {"type": "resource_link", "uri": "shop:b"}]});
    assert_eq!(result(mixed), "[image/png, not shown]\ninside\n[a resource, not shown: shop:b]");
    assert_has(&result(json!({"resultType": "input_required"})), "Error: this client cannot");
    assert_has(&result(json!(7)), "Error: the server's answer has no result");
    let refused = call(&tools, "answer", json!({"error": {"code": -32602, "message": "no tea"}}));
    assert_eq!(refused, "Error: the server refused: no tea (code -32602)");
}

#[test]
fn an_answer_with_half_an_emoji_is_an_error_and_not_a_wait() {
    let tools = tools_of(awkward("current"));
    assert_has(&call(&tools, "echo", json!({"cut": true})), "Error: the server answered, but");
    assert_eq!(call(&tools, "echo", json!({})), "{}");
}

#[test]
fn banners_logs_notifications_and_stray_answers_are_passed_over() {
    assert_eq!(call(&tools_of(awkward("current")), "chatter", json!({})), "yours");
}

#[test]
fn a_request_from_the_server_is_answered_though_it_has_the_id_of_our_call() {
    let tools = tools_of(awkward("old"));
    let ask = |method| call(&tools, "ask", json!({"method": method})).parse::<Value>().unwrap();
    assert_eq!(ask("ping")["result"], json!({}));
    assert_eq!(ask("sampling/createMessage")["error"]["code"], -32601);
}

#[test]
fn calls_overlap_and_each_gets_its_own_answer() {
    let tools = tools_of(awkward("current"));
    thread::scope(|scope| {
        let held = scope.spawn(|| call(&tools, "hold", json!({})));
        wait_until_held(&tools);
        assert_eq!(call(&tools, "release", json!({})), "released");
        assert_eq!(held.join().unwrap(), "held");
    });
}

#[test]
fn a_call_that_times_out_is_cancelled_and_its_late_answer_goes_to_nobody() {
    let mut settings = awkward("current");
    settings.timeout = Duration::from_secs(2);
    let tools = tools_of(settings);
    assert_has(&call(&tools, "hold", json!({})), "Error: the server gave no answer in 2s");
    assert_eq!(call(&tools, "release", json!({})), "released");
    let heard: Vec<Value> = serde_json::from_str(&call(&tools, "heard", json!({}))).unwrap();
    let hold = heard.iter().position(|message| message["params"]["name"] == "hold").unwrap();
    assert_eq!(heard[hold + 1]["method"], "notifications/cancelled");
    assert_eq!(heard[hold + 1]["params"]["requestId"], heard[hold]["id"]);
}

#[test]
fn a_stop_ends_the_wait_and_the_server_carries_on() {
    let (stop, mut tools) = (StopFlag::default(), Registry::default());
    Server::start(awkward("current"), &stop).unwrap().add_tools(&mut tools).unwrap();
    thread::scope(|scope| {
        let held = scope.spawn(|| call(&tools, "hold", json!({})));
        wait_until_held(&tools);
        stop.stop();
        assert_has(&held.join().unwrap(), "Error: interrupted");
    });
    stop.reset();
    assert_eq!(call(&tools, "release", json!({})), "released");
}

#[test]
fn a_server_that_dies_is_started_again_but_the_call_is_not_repeated() {
    for mode in ["current", "old"] {
        let tools = tools_of(awkward(mode));
        let died = call(&tools, "die", json!({}));
        assert_has(&died, "Error: the server quit, with this in its log: \"out of tea\"");
        let heard = call(&tools, "heard", json!({}));
        assert!(heard.starts_with('[') && !heard.contains("\"die\""), "{heard}");
    }
}

#[test]
fn a_message_over_the_limit_is_an_error() {
    let tools = tools_of(awkward("current"));
    assert_has(&call(&tools, "flood", json!({})), "over 32 MB");
    assert_eq!(call(&tools, "echo", json!({})), "{}");
}

#[test]
fn a_server_inherits_the_path_and_its_own_settings_and_little_else() {
    assert!(std::env::var_os("CARGO_PKG_NAME").is_some(), "cargo sets this for a test");
    let mut settings = awkward("current");
    settings.env.insert("SHOP".into(), "Fern Tea".into());
    let env = call(&tools_of(settings), "env", json!({}));
    assert!(env.contains("\"PATH\"") && env.contains(r#"["SHOP","Fern Tea"]"#));
    assert!(!env.contains("CARGO_PKG_NAME"));
}

#[test]
#[cfg(unix)]
fn a_server_that_will_not_leave_is_ended_with_its_last_tool() {
    use rustix::process::{Pid, test_kill_process};
    let tools = tools_of(awkward("current"));
    let pid = Pid::from_raw(call(&tools, "pid", json!({})).parse().unwrap()).unwrap();
    call(&tools, "deaf", json!({}));
    assert!(test_kill_process(pid).is_ok());
    drop(tools);
    assert!(test_kill_process(pid).is_err());
}
