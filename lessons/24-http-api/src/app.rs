//! What all the handlers share.

use crate::journal::{Bell, Journal};
use crate::{ApiError, Options, error::ApiResult, live::Live};
use axum::extract::{FromRequestParts, Path};
use axum::http::request;
use lesson_common::lock;
use lesson_sessions::{Parts, Refusal, SessionId, Store};
use miniagent::Value;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// An agent can hold whole programs, such as its MCP servers and a browser.
const MAX_IDLE: usize = 10;

/// Clones share everything. Its methods read the database, so they may block.
#[derive(Clone)]
pub struct App {
    pub store: Store,
    pub capabilities: Arc<Value>,
    /// Rung when the list of sessions may look different.
    pub list_bell: Bell,
    pub parts: Parts,
    pub options: Options,
    /// The sessions in use since the server started.
    pub sessions: Arc<Mutex<HashMap<String, Arc<Live>>>>,
}

impl App {
    pub fn live(&self, session_id: &str) -> ApiResult<Arc<Live>> {
        let mut sessions = lock(&self.sessions);
        let id = self.store.summary(&SessionId::new(session_id)?)?.id;
        if let Some(live) = sessions.get(&id.key()) {
            return Ok(live.clone());
        }
        let journal = Journal::new(id.clone(), self.store.clone(), self.list_bell.clone());
        let live = Live::new(journal, &self.parts, &self.options)?;
        sessions.insert(id.key(), live.clone());
        Ok(live)
    }

    /// Keeps only the idle agents that worked last. The others are built again when needed.
    pub fn unload_idle(&self) {
        let sessions: Vec<Arc<Live>> = lock(&self.sessions).values().cloned().collect();
        let mut idle = Vec::new();
        for live in &sessions {
            if let Some(since) = live.slot().idle_since() {
                idle.push((since, live));
            }
        }
        idle.sort_by_key(|(since, _)| *since);
        for (_, live) in idle.iter().rev().skip(MAX_IDLE) {
            live.unload();
        }
    }

    pub fn delete(&self, live: &Live) -> ApiResult<()> {
        live.close();
        let mut sessions = lock(&self.sessions);
        sessions.remove(&live.journal.id.key());
        self.store.delete(&live.journal.id)?;
        self.list_bell.ring();
        Ok(())
    }

    /// All are told to stop before any is waited for.
    pub fn close_all(&self) {
        let sessions = std::mem::take(&mut *lock(&self.sessions));
        sessions.values().for_each(|live| live.begin_closing());
        sessions.values().for_each(|live| live.close());
    }
}

/// As a handler's argument: the session that the path names.
pub struct Open(pub Arc<Live>);

impl FromRequestParts<App> for Open {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut request::Parts, app: &App) -> ApiResult<Open> {
        let path = Path::<HashMap<String, String>>::from_request_parts(request, app).await;
        let Path(names) = path.map_err(|_| Refusal::BadId)?;
        app.live(&names["id"]).map(Open)
    }
}

/// Runs short work that blocks, such as a query, on a spare thread. A few async threads serve every
/// connection, so work that blocked one of them would delay everyone's streams.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, ApiError> + Send + 'static,
) -> Result<T, ApiError> {
    tokio::task::spawn_blocking(work).await?
}
