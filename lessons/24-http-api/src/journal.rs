//! Where a session's news goes: to the log of one run, which a chat stream reads from memory, and
//! to lesson 23's stored log, from which a page draws the same chat before and after a reload.

use crate::error::ApiResult;
use crate::run::{Run, Tally, counts_json};
use lesson_common::lock;
use lesson_sessions::{SessionId, Store};
use miniagent::{Jail, Result, Value, json};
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
    /// Rung after each row of this session's log is stored.
    pub bell: Bell,
    /// Rung when the list of sessions may look different. All sessions share it.
    pub list_bell: Bell,
    /// The run under way, or else the last.
    run: Mutex<Option<Arc<Run>>>,
}

impl Journal {
    pub fn new(id: SessionId, store: Store, list_bell: Bell) -> Journal {
        Journal { id, store, bell: Bell::default(), list_bell, run: Mutex::default() }
    }

    pub fn workspace(&self) -> Result<Jail> {
        self.store.workspace(&self.id)
    }

    pub fn last_run(&self) -> Option<Arc<Run>> {
        lock(&self.run).clone()
    }

    /// Adds an entry to the stored log alone.
    pub fn record(&self, name: &str, data: &Value) -> Result<()> {
        self.store.add_entry(&self.id, name, self.background_name(name, data), data)?;
        self.bell.ring();
        Ok(())
    }

    /// Adds an event to both logs.
    pub fn tell(&self, name: &'static str, data: Value) -> Result<()> {
        let recorded = self.record(name, &data);
        if let Some(run) = self.last_run() {
            run.push(name, data);
        }
        recorded
    }

    pub fn begin(&self, run: &Arc<Run>) -> Result<()> {
        *lock(&self.run) = Some(run.clone());
        let mut started = run.describe();
        started["session_id"] = json!(self.id);
        self.tell("run_started", started)
    }

    /// The run ends even if its ending cannot be stored.
    pub fn end(&self, run: &Run, ending: ApiResult<Value>) -> Result<()> {
        let (name, mut data) = match ending {
            Ok(reply) => ("done", reply),
            Err(error) => ("error", json!(error)),
        };
        data["run_id"] = json!(run.id);
        // A run that failed has used tokens too.
        let Tally { usage, is_estimated, .. } = *run.tally();
        data["usage"] = counts_json(usage, is_estimated);
        self.list_bell.ring();
        self.tell(name, data)
    }

    /// What no request of the client's has caused is a background event as well.
    fn background_name(&self, name: &str, data: &Value) -> Option<&'static str> {
        let is_resumed = self.last_run().is_some_and(|run| run.task.resumed);
        let is_subagents = !data["subagent"].is_null();
        match name {
            "approval_requested" if is_subagents => Some("subagent_approval_requested"),
            "approval_resolved" if is_subagents => Some("subagent_approval_resolved"),
            "run_started" if is_resumed => Some("assistant_started"),
            "run_started" => Some("chat_started"),
            "delta" if is_resumed => Some("assistant_delta"),
            "done" if is_resumed => Some("assistant_done"),
            "error" if is_resumed => Some("assistant_error"),
            _ => None,
        }
    }
}
