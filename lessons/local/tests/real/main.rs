//! Holds the engine, on the real model, to what `transformers` gave: see measure/reference.py.
//! These tests download the model, so they run only with `--ignored`.

use miniagent_local::files::hub::Hub;
use miniagent_local::network::{Granite, Network, Precision};
use miniagent_local::server::{Server, serve};
use miniagent_local::{DEFAULT_MODEL, text::sampler::best};
use serde::Deserialize;
use serde_json::Value;
use std::{net::TcpListener, path::PathBuf};

#[derive(Deserialize)]
struct Case {
    request: Value,
    prompt: String,
    tokens: Vec<u32>,
    /// For each token of the reply, some tokens with their scores. The first is the best.
    steps: Vec<Vec<(u32, f32)>>,
}

fn cases() -> Vec<Case> {
    let reference: Value = include_str!("../../measure/reference.json").parse().unwrap();
    let cases: Vec<Case> = serde_json::from_value(reference["cases"].clone()).unwrap();
    assert!(!cases.is_empty());
    cases
}

fn folder() -> PathBuf {
    Hub::from_environment().unwrap().fetch(DEFAULT_MODEL).unwrap()
}

struct Comparison {
    steps: usize,
    /// How often our best token was another one.
    changed: usize,
    largest_difference: f32,
}

/// After each step we go on with the reference's token, so that both have read the same text.
fn compare(precision: Precision) -> Comparison {
    let mut network = Granite::load(&folder(), precision).unwrap();
    let (mut steps, mut changed, mut largest_difference) = (0, 0, 0.0);

    for case in cases() {
        let (mut position, mut unread) = (0, case.tokens);
        for step in case.steps {
            let scores = network.read(position, &unread).unwrap();
            assert!(scores.iter().all(|score| score.is_finite()));
            for (token, score) in &step {
                largest_difference =
                    (scores[*token as usize] - score).abs().max(largest_difference);
            }

            let (wanted, _) = step[0];
            steps += 1;
            changed += usize::from(best(&scores, 1)[0].0 != wanted);
            position += unread.len();
            unread = vec![wanted];
        }
    }
    println!("{changed} of {steps} tokens changed. Scores differ by at most {largest_difference}");
    Comparison { steps, changed, largest_difference }
}

#[test]
#[ignore = "needs the real model"]
fn a_request_becomes_the_same_bytes_and_tokens_as_in_transformers() {
    let server = Server::load("granite", &folder()).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1/inspect/prompt", listener.local_addr().unwrap());
    std::thread::spawn(move || serve(&server, &listener));

    #[derive(Deserialize)]
    struct Token {
        id: u32,
        bytes: Vec<u8>,
    }
    for case in cases() {
        let request = ureq::post(&url).config().proxy(None).build();
        let reply = request.send(case.request.to_string()).unwrap().into_body().into_reader();
        let tokens: Vec<Token> = serde_json::from_reader(reply).unwrap();

        let bytes = tokens.iter().flat_map(|token| token.bytes.clone()).collect();
        assert_eq!(String::from_utf8(bytes).unwrap(), case.prompt);
        assert_eq!(Vec::from_iter(tokens.iter().map(|token| token.id)), case.tokens);
    }
}

#[test]
#[ignore = "needs the real model"]
fn the_full_weights_give_the_same_scores_as_transformers() {
    let comparison = compare(Precision::Full);
    assert_eq!(comparison.changed, 0);
    assert!(comparison.largest_difference < 0.002);
}

#[test]
#[ignore = "needs the real model"]
fn eight_bits_change_fewer_than_one_token_in_twenty() {
    let comparison = compare(Precision::EightBits);
    assert!(comparison.changed * 20 < comparison.steps);
}
