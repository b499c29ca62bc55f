mod agent;
mod crash;
mod log;
mod reading;
mod spending;
mod store;
mod tools;
mod undo;

use lesson_common::StopFlag;
use lesson_jail::Approval;
use lesson_kit::offline_config;
use lesson_sessions::{Parts, Session, SessionId, Store};
use miniagent::{Config, Model};
use std::sync::Arc;

fn id(text: &str) -> SessionId {
    SessionId::new(text).unwrap()
}

fn config(store: &Store) -> Config {
    let mut config = offline_config(store.folder());
    config.set("CONTEXT_TOKENS", "100000");
    config
}

/// Opens a session, making it if need be, with every call approved.
fn open(store: &Store, name: &str, model: Arc<dyn Model>) -> Session {
    open_with(&config(store), store, name, model)
}

fn open_with(config: &Config, store: &Store, name: &str, model: Arc<dyn Model>) -> Session {
    let _ = store.create(Some(&id(name)), "");
    let parts = Parts::new(config, Some(model), store.folder(), |_, _| {}).unwrap();
    Session::open(&parts, store, &id(name), &StopFlag::default(), Approval::yes(), |_, _| {})
        .unwrap()
}

fn contents(store: &Store, name: &str) -> Vec<String> {
    store.messages(&id(name)).unwrap().into_iter().map(|stored| stored.message.content).collect()
}
