#[path = "../score.rs"]
mod score;

use lesson_kit::{Scripted, call, offline_config, say, tempdir};
use miniagent::{Agent, Client, Reply, json};
use std::sync::Arc;

fn score_of(replies: Vec<Reply>) -> usize {
    score::score(&Agent::new(Scripted::new(replies))).unwrap()
}

fn stock(tea: &str) -> Reply {
    call("stock", json!({"tea": tea}))
}

#[test]
fn a_point_needs_the_right_tool_and_the_right_tea() {
    let read = call("read_file", json!({"path": "suppliers.csv"}));
    let mut replies = ["Sencha", "oolong", "jasmine", "sencha", "jasmine"].map(stock).to_vec();
    replies.push(read.clone());
    assert_eq!(score_of(replies), 6);

    assert_eq!(score_of(vec![stock("oolong"); 6]), 1);
    assert_eq!(score_of(vec![read; 6]), 1);
    assert_eq!(score_of(vec![call("web_search", json!({"tea": "sencha"})); 6]), 0);
    assert_eq!(score_of(vec![say("We have 7 tins."); 6]), 0);
}

#[test]
fn an_unusable_reply_loses_a_point_but_a_server_that_fails_gives_no_score() {
    // This script has one reply, and fails five times after it.
    assert_eq!(score_of(vec![stock("sencha")]), 1);

    let refusing = Client::new(&offline_config(tempdir().unwrap().path())).unwrap();
    assert!(score::score(&Agent::new(Arc::new(refusing))).is_err());
}
