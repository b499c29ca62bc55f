//! Where a session's news goes. There are three kinds of reader:
//!
//! - A chat stream reads the log of one run, which is in memory.
//! - A page reads the session's stored log, so it draws the same chat before and after a reload.
//! - The stream of background events reads those, which are stored too.

use crate::error::ApiResult;
use crate::run::{Kind, Run, last_entry};
use lesson_common::lock;
use lesson_sessions::{SessionId, Store, usage_json};
use miniagent::{Result, Value, json};
use std::sync::{Arc, Mutex};
use tokio::sync::watch;

/// Wakes those who wait for a change. It carries nothing: they ask the database what is new.
#[derive(Clone, Default)]
pub struct Bell(watch::Sender<()>);

impl Bell {
    pub fn ring(&self) {
        self.0.send_replace(());
    }

    pub fn listen(&self) -> watch::Receiver<()> {
        self.0.subscribe()
    }
}

pub struct Journal {
    pub id: SessionId,
    pub store: Store,
    /// Rung after each entry or background event of this session is stored.
    pub bell: Bell,
    /// Rung when the list of sessions may look different. All sessions share it.
    pub list_bell: Bell,
    /// The run under way, or else the last.
    run: Mutex<Option<Arc<Run>>>,
    streamed: Mutex<Streamed>,
}

/// The reply that is arriving, and the entries that hold its pieces.
#[derive(Default)]
struct Streamed {
    text: String,
    entry_ids: Vec<i64>,
}

impl Journal {
    pub fn new(id: SessionId, store: Store, list_bell: Bell) -> Journal {
        let (bell, run, streamed) = Default::default();
        Journal { id, store, bell, list_bell, run, streamed }
    }

    pub fn last_run(&self) -> Option<Arc<Run>> {
        lock(&self.run).clone()
    }

    /// Adds an entry to the stored log, and returns its id.
    pub fn record(&self, name: &str, data: &Value) -> Result<i64> {
        let entry_id = self.store.append_entry(&self.id, &json!({"event": name, "data": data}))?;
        self.bell.ring();
        Ok(entry_id)
    }

    /// Adds an event to the run's log alone.
    pub fn push(&self, name: &'static str, data: Value) {
        if let Some(run) = self.last_run() {
            run.push(name, data);
        }
    }

    /// Adds an event to both logs.
    pub fn tell(&self, name: &'static str, data: Value) -> Result<()> {
        let recorded = self.record(name, &data);
        self.push(name, data);
        recorded.map(|_| ())
    }

    /// Stores a background event.
    pub fn announce(&self, name: &str, data: &Value) -> Result<()> {
        self.store.add_event(&self.id, name, data)?;
        self.bell.ring();
        Ok(())
    }

    pub fn begin(&self, run: &Arc<Run>) -> Result<()> {
        if run.task.kind == Kind::Resumed {
            let data = json!({"run_id": run.id, "message": run.task.message});
            self.announce("assistant_started", &data)?;
        } else {
            self.announce("chat_started", &json!({"run_id": run.id}))?;
        }

        let mut started = run.describe();
        started["session_id"] = json!(self.id);
        self.record("run_started", &started)?;
        run.push("run_started", started);
        *lock(&self.run) = Some(run.clone());
        self.list_bell.ring();
        Ok(())
    }

    /// Each piece is stored as it comes, so even a crash keeps the words that were on the screen.
    pub fn add_text(&self, run: &Run, piece: &str) -> Result<()> {
        run.push("delta", json!(piece));
        if run.task.kind == Kind::Resumed {
            self.announce("assistant_delta", &json!({"run_id": run.id, "delta": piece}))?;
        }

        let entry_id = self.record("delta", &json!({"text": piece}))?;
        let mut streamed = lock(&self.streamed);
        streamed.text += piece;
        streamed.entry_ids.push(entry_id);
        Ok(())
    }

    /// The whole reply replaces its pieces, which keeps the stored log short.
    pub fn end_reply(&self, text: &str) -> Result<()> {
        let streamed = std::mem::take(&mut *lock(&self.streamed));
        self.record("reply", &json!({"text": text}))?;
        self.store.remove_entries(&self.id, &streamed.entry_ids)
    }

    /// The run ends even if its ending cannot be stored.
    pub fn end(&self, run: &Run, ending: ApiResult<Value>) -> Result<()> {
        let stored = self.store_ending(run, &ending);
        run.end(ending);
        self.list_bell.ring();
        stored
    }

    fn store_ending(&self, run: &Run, ending: &ApiResult<Value>) -> Result<()> {
        let unfinished = lock(&self.streamed).text.clone();
        if !unfinished.is_empty() {
            self.end_reply(&unfinished)?;
        }

        let (name, mut data) = last_entry(ending);
        data["run_id"] = json!(run.id);
        if run.task.kind == Kind::Resumed {
            self.announce(&format!("assistant_{name}"), &data)?;
        }
        // A run that failed has used tokens too.
        data["usage"] = usage_json(run.tally().usage);
        self.record(name, &data)?;
        Ok(())
    }
}
