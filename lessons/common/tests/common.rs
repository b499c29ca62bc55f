//! Lesson 8 tests the stop flag on a real stream, and lessons 16 and 21 test child processes.

use lesson_common::args::{PATH, with_synonyms};
use lesson_common::paging::{page_of_text, part};
use lesson_common::wait::{Waited, receive, within};
use lesson_common::{StopFlag, args};
use miniagent::{Stop, json};
use std::{sync::mpsc, time::Duration};

const NEVER: Duration = Duration::MAX;

#[test]
fn a_synonym_is_understood_and_the_real_name_wins() {
    assert_eq!(with_synonyms(&json!({"filename": "a"}), &[PATH])["path"], "a");
    assert_eq!(with_synonyms(&json!({"file": "a", "path": "b"}), &[PATH])["path"], "b");
    assert_eq!(with_synonyms(&json!([1]), &[PATH]), json!([1]));
}

#[test]
fn a_number_may_be_quoted_but_a_word_is_not_taken_for_the_default() {
    for value in [json!(50), json!(50.0), json!(" 50")] {
        assert_eq!(args::optional_number(&json!({"n": value}), "n").unwrap(), Some(50));
    }
    assert_eq!(args::optional_number(&json!({"n": ""}), "n").unwrap(), None);
    assert!(args::optional_number(&json!({"n": "many"}), "n").is_err());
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
