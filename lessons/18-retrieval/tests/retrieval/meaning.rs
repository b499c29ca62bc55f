//! Search by meaning, against a scripted server that knows two subjects: money and animals.

use crate::Shelf;
use lesson_common::StopFlag;
use lesson_kit::{Response, Server};
use lesson_retrieval::{Embedder, add_tools};
use miniagent::{Config, Jail, Registry, Value, json};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

const FILES: [(&str, &str); 3] =
    [("a.txt", "No dogs."), ("b.txt", "Set a budget."), ("c.txt", "Order X17 is late.")];

/// The items come in reverse, which the format allows, since each has its `index`.
fn reply(body: &Value) -> Response {
    let mut data = Vec::new();
    for (index, text) in body["input"].as_array().unwrap().iter().enumerate() {
        let has = |words: [&str; 2]| words.iter().any(|word| text.to_string().contains(word));
        let vector = [has(["budget", "bill"]), has(["dog", "pet"]), true].map(u8::from);
        data.insert(0, json!({"index": index, "embedding": vector}));
    }
    Response::json(200, &json!({"data": data}))
}

fn embedder(server: &Server, model: &str) -> Embedder {
    let mut config = Config::default();
    config.set("LLM_LOCAL_URL", &format!("{}/v1", server.url));
    config.set("EMBEDDING_MODEL", model);
    Embedder::from_config(&config).unwrap().unwrap()
}

fn kept_in(file: &std::path::Path, mut embedder: Embedder) -> Embedder {
    embedder.file = Some(file.to_path_buf());
    embedder
}

/// Gives the shelf a new tool, and returns what that tool tells the user.
fn install(shelf: &mut Shelf, mut embedder: Embedder) -> Arc<Mutex<String>> {
    let told = Arc::new(Mutex::new(String::new()));
    let log = told.clone();
    let notify =
        move |label: &str, text: &str| *log.lock().unwrap() += &format!("[{label}] {text}\n");
    shelf.tools = Registry::default();
    let jail = Jail::new(shelf.folder.path()).unwrap();
    embedder.notify = Arc::new(notify);
    add_tools(&mut shelf.tools, &jail, Some(embedder));
    told
}

fn times_sent(server: &Server, text: &str) -> usize {
    server.received().iter().map(|request| request.body.matches(text).count()).sum()
}

#[test]
fn without_the_setting_there_is_no_embedder() {
    assert!(Embedder::from_config(&Config::default()).unwrap().is_none());
}

#[test]
fn a_passage_is_found_by_meaning_and_an_order_number_still_by_words() {
    let server = Server::start(|request| reply(&request.json()));
    let mut shelf = Shelf::new(&FILES);
    assert!(shelf.search("huge bill").starts_with("No passage"));

    let told = install(&mut shelf, embedder(&server, "small"));
    assert_eq!(shelf.best("huge bill"), "b.txt, line 1");
    assert_eq!(shelf.best("pets"), "a.txt, line 1");
    assert_eq!(shelf.best("bill for X17"), "c.txt, line 1");
    assert_eq!(*told.lock().unwrap(), "[Embedding] 0 of 3 new passages\n");

    let request = &server.received()[0];
    assert_eq!(request.path, "/v1/embeddings");
    assert_eq!(request.json(), json!({"model": "small", "input": ["huge bill"]}));
}

#[test]
fn a_passage_is_embedded_once_until_it_or_the_model_changes() {
    let server = Server::start(|request| reply(&request.json()));
    let mut shelf = Shelf::new(&FILES);
    let file = shelf.folder.path().join("vectors.jsonl");
    shelf.write("vectors.jsonl", "[12,[0.5,");

    install(&mut shelf, kept_in(&file, embedder(&server, "small")));
    shelf.search("bill");
    shelf.write("a.txt", "No dogs or cats.");
    shelf.search("bill");
    assert_eq!([times_sent(&server, "budget"), times_sent(&server, "dogs")], [1, 2]);

    // As after a restart.
    install(&mut shelf, kept_in(&file, embedder(&server, "small")));
    assert_eq!(shelf.best("bill"), "b.txt, line 1");
    assert_eq!([times_sent(&server, "budget"), times_sent(&server, "dogs")], [1, 2]);

    install(&mut shelf, kept_in(&file, embedder(&server, "large")));
    shelf.search("bill");
    assert_eq!(times_sent(&server, "budget"), 2);
}

#[test]
fn a_busy_ollama_is_asked_again_and_only_their_owner_can_read_the_vectors() {
    let is_first = AtomicBool::new(true);
    let server = Server::start(move |request| match is_first.swap(false, SeqCst) {
        true => Response::error(503, "busy"),
        false => reply(&request.json()),
    });
    let mut config = Config::default();
    config.set("LLM_LOCAL_URL", &format!("{}/api", server.url));
    config.set("EMBEDDING_MODEL", "small");
    let mut shelf = Shelf::new(&FILES);
    let file = shelf.folder.path().join("data/vectors.jsonl");
    let told =
        install(&mut shelf, kept_in(&file, Embedder::from_config(&config).unwrap().unwrap()));

    assert_eq!(shelf.best("huge bill"), "b.txt, line 1");
    assert!(told.lock().unwrap().starts_with("[Retry]"));
    assert!(server.received().iter().all(|request| request.path == "/v1/embeddings"));
    #[cfg(unix)]
    for (path, mode) in [(file.as_path(), 0o600), (file.parent().unwrap(), 0o700)] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_failing_server_costs_a_warning_and_words_still_work() {
    let failures: [fn() -> Response; 4] = [
        || Response::error(404, "no such model"),
        || Response::json(200, &json!({"data": []})),
        || Response::json(200, &json!({"data": [{"embedding": "AAAA"}]})),
        || Response::json(200, &json!(["not an object"])),
    ];
    for failure in failures {
        let server = Server::start(move |_| failure());
        let mut shelf = Shelf::new(&FILES);
        let told = install(&mut shelf, embedder(&server, "small"));

        let result = shelf.search("budget");
        assert!(result.starts_with("[1] b.txt") && result.contains("Only words"), "{result}");
        assert!(told.lock().unwrap().starts_with("[Warning] searching by words only"));
    }
}

#[test]
fn a_stop_ends_the_embedding_and_is_not_called_a_failure() {
    let stop = StopFlag::default();
    let pressed = stop.clone();
    let server = Server::start(move |request| {
        if request.body.contains("leaves") {
            pressed.stop();
        }
        reply(&request.json())
    });
    let text: String = (0..100).map(|number| format!("# Part {number}\nTea leaves.\n")).collect();
    let mut shelf = Shelf::new(&[("a.md", &text)]);
    let mut embedder = embedder(&server, "small");
    embedder.stop = stop.clone();
    let told = install(&mut shelf, embedder);

    assert!(shelf.search("tea").starts_with("Error:"));
    assert!(times_sent(&server, "leaves") < 100 && !told.lock().unwrap().contains("Warning"));
}
