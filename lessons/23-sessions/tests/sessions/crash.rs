use crate::{contents, id, open};
use lesson_kit::{Scripted, call, say, tempdir};
use lesson_sessions::Store;
use lesson_subagents::{Phase, is_notice};
use miniagent::json;
use std::io::{BufRead, BufReader, stdin};
use std::process::{Command, Stdio};
use std::{env, path::Path};

/// Takes two steps, and then it and its subagent both hang in a model call.
fn work_until_killed(data: &Path) {
    let model =
        Scripted::from_fn(|request| match request.messages.last().unwrap().content.as_str() {
            "Go" => Ok(call("calculator", json!({"expression": "6*7"}))),
            "42" => Ok(call("spawn", json!({"task": "Count"}))),
            _ => {
                println!("\nhanging");
                stdin().read_line(&mut String::new())?;
                Err("the test has gone".into())
            }
        });
    open(&Store::open(data).unwrap(), "a", model).turn("Go");
}

#[test]
fn after_a_kill_each_finished_step_is_there_and_the_subagent_has_failed() {
    if let Some(data) = env::var_os("VICTIM_DATA") {
        return work_until_killed(Path::new(&data));
    }
    let folder = tempdir().unwrap();
    let mut victim = Command::new(env::current_exe().unwrap())
        .args(["after_a_kill", "--nocapture"])
        .env("VICTIM_DATA", folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(victim.stdout.take().unwrap()).lines();
    assert!(lines.by_ref().flatten().filter(|line| line == "hanging").nth(1).is_some());

    // While that program lives, a second one leaves its subagent alone, and cannot take its place.
    let store = Store::open(folder.path()).unwrap();
    assert!(!store.subagents(&id("a")).unwrap()[0].child.has_ended());
    assert!(store.delete(&id("a")).is_err());
    victim.kill().unwrap();
    victim.wait().unwrap();

    let store = Store::open(folder.path()).unwrap();
    assert_eq!(contents(&store, "a").len(), 5);
    assert_eq!(contents(&store, "a")[2], "42");
    let child = store.subagents(&id("a")).unwrap().remove(0);
    assert!(child.child.phase == Phase::Error && child.finished_at.is_some());
    assert_eq!(
        store.events(&id("a"), None, 0, 100).unwrap().pop().unwrap().name,
        "subagent_failed"
    );

    // The parent hears of it once, however often the session is opened.
    for _ in 0..2 {
        open(&store, "a", Scripted::new([say("Noted.")])).turn("Well?");
    }
    assert_eq!(contents(&store, "a").iter().filter(|text| is_notice(text)).count(), 1);
}
