//! Rules that must hold for any input, tried on many. The seeds are fixed, so a failure repeats.

use crate::calculator::calculate;
use fastrand::Rng;
use lesson_kit::{Scripted, call, calls, check_history, say};
use miniagent::{
    Agent, Message, Outcome, Role, Value, guards, json, memory::window, model::decode::decode,
};

#[test]
fn the_window_is_always_a_valid_history_with_the_current_question() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut agent = Agent::new(Scripted::new([]));
        agent.window = rng.usize(0..60);
        agent.max_steps = 8;
        for turn in 0..rng.usize(1..15) {
            let batch = |size| calls(vec![("none", json!({})); size]);
            let mut replies: Vec<_> =
                (0..rng.usize(0..10)).map(|_| batch(rng.usize(1..4))).collect();
            replies.extend(rng.bool().then(|| say("ok"))); // or else the turn fails
            agent.model = guards::around(Scripted::new(replies), Box::new(|_, _| {}));
            let question = Message::new(Role::User, turn.to_string());
            agent.run(&question.content);
            let sent = window(&agent.memory.messages, agent.window);
            check_history(&json!(sent)).unwrap();
            assert!(sent.contains(&question) && sent[0].role == Role::User, "seed {seed}");

            // Only the first turn may start before the cut.
            let later = sent[1..].iter().skip_while(|message| message.role != Role::User);
            assert!(later.count() <= agent.window * 6 / 5 + 1, "seed {seed}");
            assert_eq!(window(&agent.memory.messages, usize::MAX), agent.memory.messages);
        }
    }
}

#[test]
fn any_reply_is_refused_or_leaves_a_valid_history() {
    let fields = ["", "/choices", "/choices/0/message", "/usage"].map(String::from).into_iter();
    let inside = ["content", "tool_calls", "tool_calls/0", "tool_calls/0/id", "tool_calls/0/type"];
    let deeper = ["", "/name", "/arguments"].map(|end| format!("tool_calls/0/function{end}"));
    let inside = inside.map(String::from).into_iter().chain(deeper);
    let fields: Vec<String> =
        fields.chain(inside.map(|end| format!("/choices/0/message/{end}"))).collect();
    let odd = json!([null, "", " ", "{", "null", "<think>", "</think>茶", 7, [], [null], [{}], {}]);
    let mut accepted = 0;
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let message = call("calculator", json!({})).message;
        let mut body = json!({"choices": [{"message": message}], "usage": {}});
        for _ in 0..rng.usize(1..4) {
            if let Some(field) = body.pointer_mut(rng.choice(&fields).unwrap()) {
                *field = Value::clone(rng.choice(odd.as_array().unwrap()).unwrap());
            }
        }
        let Ok(reply) = decode(&body.to_string()) else { continue };
        let mut agent = Agent::new(Scripted::new([reply, say("ok"), say("ok")]));
        guards::attach(&mut agent, |_, _| {});
        agent.run("task");
        assert_eq!(agent.run("again"), Outcome::Answered("ok".into()), "{body}");
        accepted += 1;
    }
    assert!(accepted > 500);
}

#[test]
fn sums_of_money_come_out_to_the_exact_cent() {
    let money = |cents: i64| format!("{}", cents as f64 / 100.0);
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (price, count) = (rng.i64(1..10_000_000), rng.i64(1..1000));
        let paid = price * count + rng.i64(0..500);
        let expression = format!("{} - {}*{count}", money(paid), money(price));
        assert_eq!(calculate(&expression).unwrap(), money(paid - price * count), "{expression}");
    }
}

#[cfg(unix)]
#[test]
fn no_sequence_of_calls_touches_anything_outside_the_jail_or_hidden() {
    use std::{fs, os::unix::fs::symlink};
    let parts = ["a", "a", "b", "b", ".", "..", "", ".env", "up", "out", "gone", "key", "secret"];
    let mut succeeded = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let ws = crate::harness::Workspace::new();
        let at = |name: &str| ws.folder.path().join(name);
        fs::create_dir(at("ws/a")).unwrap();
        fs::write(at("ws/.env"), "SECRET").unwrap();
        // `up` stays inside while it is in `a`, and leads out once it has been moved.
        let links = [("..", "a/up"), ("../ws_other", "out"), ("../new", "gone"), (".env", "key")];
        for (target, name) in links {
            symlink(target, at("ws").join(name)).unwrap();
        }
        for _ in 0..200 {
            let action = rng.usize(0..8);
            let mut path = || {
                let names: Vec<_> =
                    (0..rng.usize(1..4)).map(|_| rng.choice(parts).unwrap()).collect();
                format!("./{}", names.join("/"))
            };
            let text = match action {
                0 => ws.read(&path()),
                1 => ws.write(&path(), "x"),
                2 => ws.append(&path(), "x"),
                3 => ws.edit(&path(), "SECRET", "x"),
                4 => ws.run("list_dir", json!({"path": path()})),
                5 => ws.run("mkdir", json!({"path": path()})),
                6 => ws.rename(&path(), &path()),
                _ => ws.delete(&path()),
            };
            assert!(!text.contains("SECRET") && !text.contains("ws_other"), "{text}");
            succeeded += usize::from(!text.starts_with("Error:"));
        }
        assert_eq!(fs::read_dir(&ws.folder).unwrap().count(), 2, "seed {seed}");
        assert_eq!(fs::read_dir(at("ws_other")).unwrap().count(), 1, "seed {seed}");
        for secret in ["ws_other/secret", "ws/.env"] {
            assert_eq!(fs::read_to_string(at(secret)).unwrap(), "SECRET", "seed {seed}");
        }
    }
    assert!(succeeded > 500);
}
