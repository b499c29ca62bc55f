//! Lesson 8 tests the stop flag on a real stream, and lessons 16 and 21 test child processes.

use lesson_common::paging::{page_of_text, part};
use lesson_common::wait::{Waited, receive, within};
use lesson_common::{StopFlag, args};
use miniagent::{Stop, json};
use std::{sync::mpsc, time::Duration};

const NEVER: Duration = Duration::MAX;

#[test]
fn a_flag_or_a_list_may_be_quoted_but_a_word_is_not_taken_for_the_default() {
    for (value, wanted) in [(json!(true), true), (json!("True"), true), (json!(""), false)] {
        assert_eq!(args::flag(&json!({"a": value}), "a").unwrap(), wanted);
    }
    for value in [json!([1, "b"]), json!(r#"[1, "b"]"#)] {
        assert_eq!(args::list(&json!({"a": value}), "a").unwrap(), [json!(1), json!("b")]);
    }
    let word = json!({"a": "many"});
    assert!(args::flag(&word, "a").is_err() && args::list(&word, "a").is_err());
}

#[test]
fn the_parts_of_a_text_add_up_to_the_text_however_small_the_room() {
    let text = "a茶b🍵c";
    for room in 0..12 {
        let mut joined = String::new();
        let mut from = Some(0);
        while let Some(start) = from {
            let (shown, next) = part(text, start, room);
            joined += shown;
            from = next;
        }
        assert_eq!(joined, text);
    }
    assert_eq!(page_of_text("abcde", 1, 2).unwrap(), "bc\n[2 more bytes. For more, use offset=3]");
    assert!(page_of_text("abcde", 5, 2).is_err());
    assert_eq!(page_of_text("", 0, 2).unwrap(), "");
}

#[test]
fn a_wait_says_why_it_ended() {
    let stop = StopFlag::default();
    let (sender, receiver) = mpsc::channel();
    sender.send(7).unwrap();
    assert_eq!(receive(&receiver, &stop, Duration::ZERO), Waited::Got(7));
    assert_eq!(receive(&receiver, &stop, Duration::from_millis(60)), Waited::TimedOut);
    drop(sender);
    assert_eq!(receive(&receiver, &stop, NEVER), Waited::Closed);
    stop.stop();
    assert_eq!(receive(&receiver, &stop, NEVER), Waited::Stopped);
}

#[test]
fn work_that_never_ends_is_left_behind_at_the_limit_or_at_a_stop() {
    let stop = StopFlag::default();
    assert_eq!(within(&stop, NEVER, || Ok(7)).unwrap(), Some(7));

    let (_sender, silent) = mpsc::channel::<()>();
    assert_eq!(within(&stop, Duration::ZERO, move || Ok(silent.recv()?)).unwrap(), None);

    let (_sender, silent) = mpsc::channel::<()>();
    let same_flag = stop.clone();
    let stopped = within(&stop, NEVER, move || {
        same_flag.stop();
        Ok(silent.recv()?)
    });
    assert!(stopped.unwrap_err().is::<Stop>());
}
