//! Lesson 8 tests the stop flag on a real stream, and lessons 16 and 21 test child processes.

use lesson_common::{StopFlag, args, interruptible, paging::part, tokens::estimate_text};
use miniagent::{Stop, json};
use std::sync::mpsc;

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
}

#[test]
fn a_call_that_never_ends_is_left_behind_at_a_stop() {
    let stop = StopFlag::default();
    let (_sender, silent) = mpsc::channel::<()>();
    let same_flag = stop.clone();
    let stopped = interruptible(
        || stop.check(),
        &mut |_| Ok(()),
        move |_| {
            same_flag.stop();
            Ok(silent.recv()?)
        },
    );
    assert!(stopped.unwrap_err().is::<Stop>());
}

#[test]
fn a_token_is_four_ascii_characters_or_one_digit_or_one_other_character() {
    for (text, tokens) in [("", 0), ("a", 1), ("tea?", 1), ("tins 120", 5), ("绿茶 🍵", 4)] {
        assert_eq!(estimate_text(text), tokens, "{text}");
    }
}

#[test]
fn a_setting_that_is_a_list_may_have_any_usual_separator() {
    let mut config = miniagent::Config::default();
    assert!(lesson_common::list_setting(&config, "LIST").is_empty());
    for list in ["a,b", " a ; b,", "a，b", "a；b", "a\tb", "a,\r\nb"] {
        config.set("LIST", list);
        assert_eq!(lesson_common::list_setting(&config, "LIST"), ["a", "b"], "{list:?}");
    }
}
