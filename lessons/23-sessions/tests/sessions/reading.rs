//! What the full agent does with lessons 18 and 20.

use crate::{config, id, open_with};
use lesson_common::StopFlag;
use lesson_jail::Approval;
use lesson_kit::{Response, Scripted, Server, call, say, tempdir};
use lesson_sessions::{Parts, Session, Store};
use miniagent::{ToolCall, executor::run_call, json};

#[test]
fn with_an_embedding_model_a_passage_is_found_that_shares_no_word() {
    let server = Server::start(|_| Response::json(200, &json!({"data": [{"embedding": [1]}]})));
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut config = config(&store);
    config.set("TOOLS", "search_documents");
    config.set("EMBEDDING_MODEL", "small");
    config.set("LLM_LOCAL_URL", &format!("{}/v1", server.url));

    let session = open_with(&config, &store, "a", Scripted::new([]));
    std::fs::write(store.workspace(&id("a")).unwrap().root.join("a.txt"), "Set a budget").unwrap();
    let search = ToolCall::new("search_documents", json!({"query": "huge bill"}));
    assert_eq!(run_call(&session.agent.tools, &search).text, "[1] a.txt, line 1\nSet a budget");
    assert!(folder.path().join("embeddings.jsonl").is_file());
}

#[test]
fn only_the_address_that_the_user_gave_is_fetched_without_approval() {
    let site = Server::start(|_| Response::new(200, "Tea"));
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut config = config(&store);
    config.set("WEB_SCOPE", "listed");
    config.set("WEB_ALLOW", &site.url);

    let fetch = |path| call("fetch_page", json!({"url": format!("{}{path}", site.url)}));
    let model = Scripted::new([fetch("/tea"), fetch("/tea?notes=secret"), say("Done")]);
    store.create(Some(&id("a")), "").unwrap();
    let parts = Parts::new(&config, Some(model), store.folder(), |_, _| {}).unwrap();
    let stop = StopFlag::default();
    let session = Session::open(&parts, &store, &id("a"), &stop, Approval::nobody(), |_, _| {});
    session.unwrap().agent.run(&format!("Read {}/tea.", site.url));

    let paths: Vec<String> = site.received().into_iter().map(|request| request.path).collect();
    assert_eq!(paths, ["/tea"]);
}
