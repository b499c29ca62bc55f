//! Whatever has happened in a conversation, the next short question is answered.

use crate::harness::{Setup, assert_has, raw};
use fastrand::Rng;
use lesson_kit::{Received, Response, Scripted, Server, call, calls, offline_config, say};
use miniagent::{Agent, Client, Config, Event, Hook, Outcome, Result, Stop, Value, json};
use miniagent::{Memory, guards, tools::files};
use std::sync::{Arc, Mutex};

fn messages(body: &Value) -> &Vec<Value> {
    body["messages"].as_array().unwrap()
}

fn last_text(request: &Received) -> String {
    messages(&request.json()).last().unwrap()["content"].as_str().unwrap().to_string()
}

/// Refuses a body over `limit` bytes. "read N" makes N reads of a 10 kB file at once.
fn small_server(limit: usize, status: u16, words: &'static str) -> Setup {
    let setup = Setup::new(Server::strict(move |request| {
        if request.body.len() > limit {
            return Response::error(status, words);
        }
        let read = ("read_file", json!({"path": "big.txt"}));
        match last_text(request).strip_prefix("read ") {
            Some(count) => Response::reply(&calls(vec![read; count.parse().unwrap()])),
            None => Response::reply(&say("ok")),
        }
    }));
    setup.write("big.txt", "tea ".repeat(2500));
    setup
}

#[test]
fn a_full_context_sends_less_says_so_once_and_keeps_everything() {
    for (status, words) in [
        (400, "context_length_exceeded"),
        (400, "exceed_context_size_error"),
        (400, "This model's maximum context length is 16384 tokens"),
        (400, "prompt is too long"),
        (400, "Range of input length should be [1, 30720]"),
        (400, "number of input tokens has exceeded max_seq_len limit"),
        (400, "Prompt exceeds max length"),
        (400, "This model's maximum prompt length is 131072"),
        (400, "the input is more than max tokens allowed"),
        (413, ""),
        (200, "maximum context length"),
    ] {
        let setup = small_server(24_000, status, words);
        let ran = setup.run_with_input(&[], &("read 1\n".repeat(5) + "hello\n"));
        assert_eq!(ran.out, "ok\n".repeat(6), "{words}");
        assert_eq!(ran.err.matches("context is full").count(), 1);
        assert_eq!(setup.run(&["hello"]).out, "ok\n");
        assert_eq!(setup.saved().len(), 5 * 4 + 4);
    }
}

/// This context holds only about twenty turns, so the start must move every few turns.
#[test]
fn with_a_full_context_most_requests_still_extend_the_one_before() {
    let setup = small_server(24_000, 400, "too long");
    let turns: String = (0..120).map(|turn| format!("{turn} {}\n", "tea ".repeat(200))).collect();
    let setup = setup.set("MEMORY_PATH", "");
    assert_eq!(setup.run_with_input(&[], &turns).out, "ok\n".repeat(120));
    let sent = setup.sent();
    let extending =
        sent.windows(2).filter(|pair| messages(&pair[1]).starts_with(messages(&pair[0])));
    let share = extending.count() * 100 / (sent.len() - 1);
    assert!(share >= 80, "{share}%");
}

#[test]
fn in_one_large_turn_the_older_results_are_cut_first() {
    let setup = small_server(30_000, 400, "too long");
    assert_eq!(setup.run(&["read 6"]).out, "ok\n");
    let sent = setup.sent().pop().unwrap();
    let length = |index: usize| messages(&sent)[index]["content"].as_str().unwrap().len();
    assert!(length(3) < 200 && length(8) > 7800);
    assert!(setup.saved()[2]["content"].as_str().unwrap().len() > 7800);
}

#[test]
fn a_question_that_can_never_fit_fails_alone() {
    let setup = small_server(20_000, 400, "too long");
    setup.run(&[&"tea ".repeat(9000)]).ended(1, &["Shorten it", "larger context"]);
    assert_eq!(setup.run(&["hello"]).out, "ok\n");
}

#[test]
fn a_long_turn_is_not_forgotten() {
    let step = calls(vec![("none", json!({})); 5]);
    let mut replies = vec![step; 10];
    replies.extend([say("half done"), say("ok"), say("ok")]);
    let model = Scripted::new(replies);
    let mut agent = Agent::new(model.clone());
    agent.max_steps = 11;
    for task in ["long task", "continue", "again"] {
        agent.run(task);
    }
    let sent = model.requests();
    assert_eq!(sent[11].messages[1].content, "long task");
    assert!(sent[12].messages.starts_with(&sent[11].messages));
}

#[test]
fn a_failed_request_is_marked_as_unanswered_but_only_in_what_is_sent() {
    let setup = Setup::responding([Response::error(400, "not now")]);
    setup.run_with_input(&[], "delete old.txt\nhello\n").ended(1, &[]);
    assert_has(setup.sent()[1]["messages"][2]["content"].as_str().unwrap(), &["unanswered"]);
    assert_eq!(setup.saved().len(), 3);
}

#[test]
fn a_file_from_another_program_opens_and_keeps_its_system_message() {
    let setup = Setup::agreeable();
    let said = |role, text| json!({"role": role, "content": text});
    let before = [
        said("system", "Be brief"),
        said("user", ""),
        said("assistant", "What?"),
        said("user", "one"),
        said("assistant", ""),
        said("user", "two"),
        said("assistant", "a"),
        said("assistant", "b"),
    ];
    setup.write("memory.json", json!(before).to_string());
    assert!(!setup.run(&["three"]).ended(0, &[]).err.contains("Warning"));
    assert!(setup.saved().starts_with(&before) && setup.saved().len() == 10);
    assert!(messages(&setup.sent()[0]).iter().all(|message| message["content"] != ""));
}

#[test]
fn a_field_that_the_new_provider_refuses_is_left_out() {
    let setup = Setup::responding([raw(json!({"content": "ok", "reasoning_content": "hm"}))]);
    setup.run(&["one"]).ended(0, &[]);
    let other = Server::strict(|request| match request.body.contains("reasoning_content") {
        true => Response::error(400, "property 'reasoning_content' is unsupported"),
        false => Response::reply(&say("ok")),
    });
    let setup = setup.set("LLM_LOCAL_URL", &other.url).set("LLM_MODEL", "other");
    assert_eq!(setup.run_with_input(&[], "two\nthree\n").out, "ok\nok\n");
    assert_eq!(other.received().len(), 3, "only the first request is refused");
    assert_eq!(setup.saved()[1]["reasoning_content"], "hm");
}

#[test]
fn the_text_of_files_already_written_shrinks_too() {
    let setup = Setup::new(Server::strict(|request| match messages(&request.json()).len() / 2 {
        _ if request.body.len() > 16_000 => Response::error(400, "too long"),
        7 => Response::reply(&say("ok")),
        step => {
            let file = json!({"path": format!("{step}.txt"), "content": "tea ".repeat(1000)});
            Response::reply(&call("write_file", file))
        }
    }));
    assert_eq!(setup.run(&["write six files"]).ended(0, &[]).out, "ok\n");
    assert_eq!(setup.read("6.txt").len(), 4000);
    assert!(setup.saved()[1].to_string().len() > 4000);
}

#[test]
fn the_user_hears_once_that_the_window_has_moved() {
    let warnings = |turns| {
        let ran = Setup::agreeable().run_with_input(&[], &"hello\n".repeat(turns));
        ran.err.matches("no longer sees").count()
    };
    assert_eq!([warnings(30), warnings(31), warnings(60)], [0, 1, 1]);
}

/// Stops the run at one event, counted from now.
struct StopAt(usize);

impl Hook for StopAt {
    fn watch(&mut self, _: Event) -> Result<()> {
        self.0 = self.0.wrapping_sub(1);
        if self.0 == 0 { Err(Stop("enough".into()).into()) } else { Ok(()) }
    }
}

/// Anything that a model or a server does, well or badly.
fn any_response(rng: &mut Rng) -> Response {
    let read = ("read_file", json!({"path": "big.txt"}));
    let broken = json!({"function": {"name": "calculator", "arguments": "{"}});
    match rng.usize(0..11) {
        0 => Response::error(400, "not now"),
        1 => raw(json!({"content": ""})),
        2 => raw(json!({"tool_calls": [broken, broken]})),
        3 => Response::reply(&call(rng.choice(["todo/write", "", "茶"]).unwrap(), json!({}))),
        4 => Response::reply(&call("none", json!({"text": "tea ".repeat(1200)}))),
        5 => Response::reply(&say(&"tea ".repeat(rng.usize(1..1500)))),
        6 => raw(json!({"content": "ok", "reasoning_content": "hm"})),
        7 => Response::reply(&say("ok")),
        _ => Response::reply(&calls(vec![read; rng.usize(1..5)])),
    }
}

fn restart(config: &Config) -> Agent {
    let mut agent = Agent::new(Arc::new(Client::new(config).unwrap()));
    let jail = config.jail().unwrap();
    agent.memory = Memory::open(&jail.root.join("memory.json")).unwrap();
    files::add_tools(&mut agent.tools, &jail);
    guards::attach(&mut agent, |_, _| {});
    agent
}

#[test]
fn after_any_sequence_of_troubles_the_next_short_question_is_answered() {
    let mut endings = std::collections::HashSet::new();
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let (limit, server_rng) = (rng.usize(3_500..8_000), Mutex::new(rng.fork()));
        let server = Server::strict(move |request| {
            if request.body.len() > limit {
                Response::error(400, "context_length_exceeded")
            } else if request.body.contains("reasoning_content") {
                Response::error(422, "reasoning_content: extra inputs are not permitted")
            } else if last_text(request) == "hello" {
                Response::reply(&say("hi"))
            } else {
                any_response(&mut server_rng.lock().unwrap())
            }
        });
        let folder = lesson_kit::tempdir().unwrap();
        std::fs::write(folder.path().join("big.txt"), "茶 ".repeat(300)).unwrap();
        let mut config = offline_config(folder.path());
        config.set("LLM_LOCAL_URL", &server.url);

        // With no file yet, a question that no model has answered would not be saved.
        std::fs::write(folder.path().join("memory.json"), "").unwrap();
        let mut agent = restart(&config);
        for _ in 0..10 {
            agent.max_steps = rng.usize(1..5);
            agent.hooks = vec![Box::new(StopAt(rng.usize(1..40)))];
            let words = if rng.usize(0..6) == 0 { 3000 } else { 1 };
            endings.insert(std::mem::discriminant(&agent.run(&"go ".repeat(words))));
            agent.hooks.clear();

            if rng.usize(0..3) == 0 {
                let before = agent.memory.messages.clone();
                drop(agent);
                agent = restart(&config);
                assert_eq!(agent.memory.messages, before, "seed {seed}");
            }
            if rng.bool() {
                assert_eq!(agent.run("hello"), Outcome::Answered("hi".into()), "seed {seed}");
            }
        }
    }
    assert_eq!(endings.len(), 4, "the runs must end in every way");
}
