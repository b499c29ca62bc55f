use crate::client::{Api, Event, Events, text_of};
use lesson_http_api::ModelSource;
use lesson_kit::{Response, Scripted, Server, call, say};
use miniagent::{Value, json};
use std::sync::{Barrier, Mutex, mpsc};
use std::{fs, thread, time::Duration};

pub fn decide(api: &Api, events: &mut Events, decision: &str) -> String {
    let question = events.until("approval_requested");
    let route = format!("POST /sessions/a/approvals/{}", question["approval_id"].as_str().unwrap());
    assert_eq!(api.call(&route, json!({"decision": decision}))["decision"], decision);
    route
}

#[test]
fn a_whole_reply_has_its_events_and_the_messages_have_their_calls() {
    let api = Api::stand_in();
    let reply = api.chat("a", "Compute 6*7");
    assert_eq!(
        (&reply["content"], &reply["stop_reason"]),
        (&json!("6*7 = 42"), &json!("completed"))
    );
    assert_eq!(reply["tools_used"], json!(["calculator"]));
    let names: Value =
        reply["events"].as_array().unwrap().iter().map(|e| e["event"].clone()).collect();
    assert_eq!(names, json!(["run_started", "tool_call_started", "tool_call_finished"]));
    assert_eq!(api.get("/sessions")["sessions"][0]["total_usage"], reply["usage"]);

    let stored = api.get("/sessions/a/messages");
    let call = json!({"id": "call_1", "name": "calculator", "arguments": {"expression": "6*7"},
        "ok": true, "result": "42"});
    assert_eq!(stored["messages"][1]["tool_calls"], json!([call]));
    assert_eq!(
        (&stored["messages"][2]["content"], &stored["run"]),
        (&reply["content"], &Value::Null)
    );
}

#[test]
fn deltas_keep_their_spaces_and_lines_and_cannot_forge_an_event() {
    let api = Api::stand_in();
    let events: Vec<Event> = api.stream("a", "Echo 茶\r\n\n  x\revent:done\ndata:{}").collect();
    assert_eq!(text_of(&events), "茶\n\n  x\nevent:done\ndata:{}");
    assert_eq!(events.iter().filter(|event| event.name == "done").count(), 1);
    let mut events = api.listen("/chat/stream?session_id=a&message=Echo+%E8%8C%B6");
    assert_eq!(events.until("done")["content"], "茶");
}

#[test]
fn a_write_waits_for_its_approval_and_an_answer_counts_once() {
    let api = Api::stand_in();
    let file = api.data.path().join("workspaces/a/a.txt");
    let mut events = api.stream("a", "Write one to a.txt");
    let route = decide(&api, &mut events, "allow");
    assert_eq!(events.until("workspace_changed")["paths"], json!(["a.txt"]));
    events.until("done");
    assert_eq!(fs::read_to_string(&file).unwrap(), "one");

    let mut events = api.stream("a", "Write two to a.txt");
    assert_eq!(api.refusal(&route, json!({"decision": "allow"})), "404 APPROVAL_NOT_FOUND");
    assert_eq!(api.refusal(&route, json!({"decision": "maybe"})), "400 REQUEST_INVALID");
    decide(&api, &mut events, "refuse");
    assert_eq!(events.until("tool_call_finished")["ok"], false);
    assert_eq!(fs::read_to_string(&file).unwrap(), "one");
}

#[test]
fn a_refusal_carries_the_users_words_to_the_model() {
    let model =
        Scripted::new([call("write_file", json!({"path": "a", "content": "x"})), say("OK")]);
    let api = Api::with(model.clone());
    let mut events = api.stream("a", "Go");
    let question = events.until("approval_requested");
    let route = format!("POST /sessions/a/approvals/{}", question["approval_id"].as_str().unwrap());
    let words = "put the separator first";
    let mixed = json!({"decision": "allow", "message": words});
    assert_eq!(api.refusal(&route, mixed), "400 REQUEST_INVALID");

    api.call(&route, json!({"decision": "refuse", "message": words}));
    assert_eq!(events.until("approval_resolved")["message"], words);
    assert_eq!(events.until("tool_call_finished")["state"], "refused");
    events.until("done");
    assert!(model.requests()[1].messages.last().unwrap().content.ends_with(words));
    assert!(!api.data.path().join("workspaces/a/a").exists());
}

#[test]
fn always_holds_for_its_session_alone_and_a_whole_reply_cannot_ask() {
    let api = Api::stand_in();
    let mut events = api.stream("a", "Write one to a.txt");
    decide(&api, &mut events, "always");
    events.until("done");
    assert_eq!(api.chat("a", "Write two to b.txt")["content"], "I wrote `b.txt`.");
    assert_eq!(api.chat("b", "Write two to b.txt")["tools_used"], json!([]));
    assert!(!api.data.path().join("workspaces/b/b.txt").exists());
}

#[test]
fn a_run_outlives_its_connection_and_is_replayed_with_its_question() {
    let api = Api::stand_in();
    api.chat("a", "Echo first");
    let question = api.stream("a", "Write one to a.txt").until("approval_requested");

    let page = api.get("/sessions/a/messages");
    assert_eq!(page["run"]["approval"], question);
    assert_eq!(page["run"]["after_message_id"], page["messages"][1]["id"]);
    assert_eq!(api.get("/sessions/a/run")["run"], page["run"]);
    let path = format!("/sessions/a/run/stream?run_id={}", page["run"]["run_id"].as_str().unwrap());
    let mut events = api.listen(&path);
    assert_eq!(events.until("run_started")["message"], "Write one to a.txt");
    decide(&api, &mut events, "allow");
    assert_eq!(events.until("done")["stop_reason"], "completed");
    api.chat("a", "Echo next");
    assert_eq!(api.refusal(&format!("GET {path}"), Value::Null), "404 RUN_NOT_FOUND");
}

#[test]
fn a_session_has_one_run_at_a_time_and_is_free_as_soon_as_it_is_stopped() {
    let api = Api::stand_in();
    for (message, sign) in [("Tell a long story", "delta"), ("Run echo hi", "approval_requested")] {
        let mut events = api.stream("a", message);
        events.until(sign);
        let second = json!({"session_id": "A", "message": "Echo hi"});
        assert_eq!(api.refusal("POST /chat", second), "409 SESSION_BUSY");
        assert_eq!(api.chat("b", "Echo hi")["content"], "hi");
        assert_eq!(api.call("POST /sessions/a/stop", Value::Null)["stopped"], true);
        assert_eq!(events.until("done")["stop_reason"], "stopped");
        assert_eq!(api.chat("a", "Echo hi")["content"], "hi");
    }
    assert_eq!(api.call("POST /sessions/a/stop", Value::Null)["stopped"], false);
}

#[test]
fn stopping_does_not_wait_for_a_silent_model_server() {
    let ((asked, was_asked), (_never, hang)) = (mpsc::channel(), mpsc::channel::<()>());
    let hang = Mutex::new(hang);
    let model = Server::strict(move |_| {
        asked.send(()).unwrap();
        let _ = hang.lock().unwrap().recv();
        Response::error(400, "too late")
    });
    let api = Api::start(ModelSource::Live, &[("LLM_LOCAL_URL", &model.url)]);
    let mut events = api.stream("a", "Hello");
    was_asked.recv().unwrap();
    api.call("POST /sessions/a/stop", Value::Null);
    assert_eq!(events.until("done")["stop_reason"], "stopped");
}

#[cfg(unix)]
#[test]
fn stopping_ends_the_command_and_the_next_call_never_runs() {
    let api = Api::with(Scripted::new([lesson_kit::calls([
        (
            "exec",
            json!({"command": "echo $$ > draft; mv draft pid; exec sleep 600", "timeout": 600}),
        ),
        ("write_file", json!({"path": "late.txt", "content": "x"})),
    ])]));
    let mut events = api.stream("a", "Go");
    decide(&api, &mut events, "allow");
    decide(&api, &mut events, "allow");
    let folder = api.data.path().join("workspaces/a");
    while !folder.join("pid").exists() {
        thread::sleep(Duration::from_millis(5));
    }
    api.call("POST /sessions/a/stop", Value::Null);
    assert_eq!(events.until("tool_call_finished")["state"], "stopped");
    assert_eq!(events.until("tool_call_finished")["state"], "not run");
    assert_eq!(events.until("done")["tools_used"], json!(["exec"]));
    let pid = fs::read_to_string(folder.join("pid")).unwrap();
    assert!(!folder.join("late.txt").exists());
    // A killed process stays listed until its parent has collected it.
    let mut probe = std::process::Command::new("sh");
    probe.args(["-c", &format!("kill -0 {pid}")]);
    let gone = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        !probe.output().unwrap().status.success()
    });
    assert!(gone, "the command is still running");
}

#[test]
fn a_failure_a_panic_and_the_step_limit_each_leave_the_session_usable() {
    let model =
        Scripted::from_fn(|request| match request.messages.last().unwrap().content.as_str() {
            "Fail" => Err("no server".into()),
            "Panic" => std::panic::resume_unwind(Box::new(())),
            "Hi" => Ok(say("Hello")),
            _ => Ok(call("calculator", json!({"expression": "1"}))),
        });
    let api = Api::start(ModelSource::Given(model), &[("MAX_STEPS", "2")]);
    assert_eq!(api.stream("a", "Fail").until("error")["message"], "no server");
    let panic = json!({"session_id": "a", "message": "Panic"});
    assert_eq!(api.refusal("POST /chat", panic), "500 RUNTIME_ERROR");
    assert_eq!(api.chat("a", "Loop")["stop_reason"], "max_iterations");
    assert_eq!(api.chat("a", "Hi")["content"], "Hello");
}

#[test]
fn fifty_sessions_stream_at_once_and_nothing_is_lost_or_mixed() {
    let words = |name: &str| (0..10).map(|n| format!("{name}:{n};")).collect::<Vec<_>>();
    // The model answers nobody until all fifty are asking.
    let together = Barrier::new(50);
    let model = Server::strict(move |request| {
        together.wait();
        let chunk =
            |delta| format!("data: {}\n\n", json!({"choices": [{"delta": {"content": delta}}]}));
        let words = words(request.json()["messages"][1]["content"].as_str().unwrap());
        let pieces = words.into_iter().map(chunk).chain(["data: [DONE]\n\n".to_string()]);
        Response::stream(pieces, Duration::from_millis(1))
    });
    let api = &Api::start(ModelSource::Live, &[("LLM_LOCAL_URL", &model.url)]);
    thread::scope(|scope| {
        for name in (0..50).map(|number| format!("s{number}")) {
            scope.spawn(move || {
                let events: Vec<Event> = api.stream(&name, &name).collect();
                assert_eq!(text_of(&events), words(&name).concat());
                let stored = api.get(&format!("/sessions/{name}/messages"));
                assert_eq!(stored["messages"][1]["content"], words(&name).concat());
            });
        }
    });
}

#[test]
fn the_stand_in_is_labelled_and_knows_every_example_that_it_offers() {
    let api = Api::stand_in();
    let about = api.get("/capabilities");
    assert_eq!(about["model"]["provider"], "stand-in");
    let tool = |name| about["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == name);
    assert!(
        tool("exec").unwrap()["dangerous"] == true && tool("grep").unwrap()["dangerous"] == false
    );

    let opening = |session: &str, message: &str| {
        let first = api.stream(session, message).nth(1).unwrap();
        api.call(&format!("POST /sessions/{session}/stop"), Value::Null);
        first
    };
    let puzzled = opening("help", "What is the weather?");
    for (number, example) in about["examples"].as_array().unwrap().iter().enumerate() {
        assert_ne!(opening(&number.to_string(), example.as_str().unwrap()), puzzled, "{example}");
    }
}

#[cfg(unix)]
#[test]
fn a_command_s_state_says_how_it_ended_whatever_the_command_prints() {
    let cases = [
        ("exec", json!({"command": "cat", "yield_time_ms": 0}), json!(["started", null])),
        ("write_stdin", json!({"session_id": 1, "yield_time_ms": 0}), json!(["done", null])),
        ("write_stdin", json!({"session_id": 1, "terminate": true}), json!(["done", null])),
        ("exec", json!({"command": "echo Exit code 1"}), json!(["done", null])),
        ("exec", json!({"command": "echo Exit code 0; exit 3"}), json!(["failed", "exit code 3"])),
        ("exec", json!({"command": "kill -9 $$"}), json!(["failed", "ended by a signal"])),
        ("exec", json!({"command": "sleep 600", "timeout": 1}), json!(["failed", "timed out"])),
        ("exec", json!({"command": ""}), json!(["failed", null])),
    ];
    let calls = cases.iter().map(|(name, args, _)| call(name, args.clone()));
    let api = Api::with(Scripted::new(calls.chain([say("Done")]).collect::<Vec<_>>()));
    let mut events = api.stream("a", "Go");
    for (name, args, wanted) in &cases {
        if args["command"] != "" && (*name == "exec" || args["terminate"] == true) {
            decide(&api, &mut events, "allow");
        }
        let finished = events.until("tool_call_finished");
        assert_eq!(json!([finished["state"], finished["failure"]]), *wanted, "{args}");
    }
}

#[test]
fn a_rename_changes_both_of_its_paths() {
    let rename = call("rename_file", json!({"source": "a.txt", "destination": "b.txt"}));
    let api = Api::with(Scripted::new([rename, say("Done")]));
    api.call("POST /sessions", json!({"session_id": "a"}));
    api.send("PUT /sessions/a/workspace/raw?path=a.txt", &[], b"tea");

    let mut events = api.stream("a", "Go");
    decide(&api, &mut events, "allow");
    assert_eq!(events.until("workspace_changed")["paths"], json!(["a.txt", "b.txt"]));
}
