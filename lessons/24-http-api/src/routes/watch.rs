//! `GET /watch`: all that a page shows, on one WebSocket. A browser allows a server only six
//! ordinary connections. If streams held those, Stop and Approve would wait behind them.

use crate::live::Live;
use crate::{ApiError, App, blocking, error::ApiResult, history, views};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::response::Response;
use lesson_sessions::Refusal;
use miniagent::{Value, json};
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{interval, sleep};

/// Changes within this time go out together, so a fast model does not mean a message a word.
const GATHER: Duration = Duration::from_millis(20);
/// Some changes ring no bell, such as a subagent's tokens or a terminal's messages.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// The page sends nothing.
const MAX_INCOMING: usize = 1024;

/// How far the client has read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Place {
    session_id: String,
    after_entry: i64,
    after_seq: i64,
}

pub async fn watch(
    State(app): State<App>,
    Query(place): Query<Place>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade.max_message_size(MAX_INCOMING).on_upgrade(async |mut socket| {
        if let Err(error) = send_updates(&mut socket, app, place).await {
            send(&mut socket, &json!({"error": error.json()})).await;
        }
    })
}

/// Ends when the client leaves.
async fn send_updates(socket: &mut WebSocket, app: App, place: Place) -> ApiResult<()> {
    let mut watcher = blocking(move || Watcher::new(app, place)).await?;
    // Listening begins before the first query, so nothing can fall between the two.
    let mut list_bell = watcher.app.list_bell.listen();
    let mut session_bell = match &watcher.live {
        Some(live) => live.journal.bell.listen(),
        None => list_bell.clone(),
    };
    let mut clock = interval(LOOK_EVERY);

    loop {
        let with_list = tokio::select! {
            biased;
            incoming = socket.recv() => match incoming {
                Some(Ok(_)) => continue,
                _ => return Ok(()),
            },
            _ = clock.tick() => true,
            _ = list_bell.changed() => true,
            _ = session_bell.changed() => false,
        };

        // The watcher moves to a thread that may block, and comes back with the update.
        let update;
        (update, watcher) = blocking(move || Ok((watcher.update(with_list)?, watcher))).await?;
        if update != json!({}) && !send(socket, &update).await {
            return Ok(());
        }
        sleep(GATHER).await;
    }
}

async fn send(socket: &mut WebSocket, update: &Value) -> bool {
    socket.send(Message::text(update.to_string())).await.is_ok()
}

struct Watcher {
    app: App,
    /// `None` watches only the list of sessions.
    live: Option<Arc<Live>>,
    place: Place,
    /// The parts that are sent whole, as they were last sent.
    sent: Value,
}

impl Watcher {
    fn new(app: App, place: Place) -> ApiResult<Watcher> {
        let live = match place.session_id.as_str() {
            "" => None,
            id => Some(app.live(id)?),
        };
        Ok(Watcher { app, live, place, sent: json!({}) })
    }

    /// What is new since the last update.
    fn update(&mut self, with_list: bool) -> ApiResult<Value> {
        let mut update = json!({});
        if let Some(live) = self.live.clone() {
            self.add_session(&live, &mut update)?;
        }
        if with_list || self.sent["sessions"].is_null() {
            self.add_if_changed("sessions", views::summaries(&self.app)?, &mut update);
        }
        Ok(update)
    }

    fn add_if_changed(&mut self, name: &str, part: Value, update: &mut Value) {
        if part != self.sent[name] {
            update[name] = part.clone();
            self.sent[name] = part;
        }
    }

    /// A question is about a call in the log, and an entry may be about a subagent's event. Each
    /// is read before the thing that it is about, so the page never has the first alone.
    fn add_session(&mut self, live: &Live, update: &mut Value) -> ApiResult<()> {
        let id = &live.journal.id;
        if live.slot().closed {
            return Err(ApiError::from(Refusal::NotFound(id.clone())));
        }
        self.add_if_changed("approvals", views::approvals(live), update);
        self.add_if_changed("commands", json!(live.slot().commands()), update);

        let entries = history::entries(&live.journal, self.place.after_entry)?;
        if let Some(last) = entries.last() {
            self.place.after_entry = last["id"].as_i64().unwrap_or_default();
            update["entries"] = Value::Array(entries);
        }

        let events = self.app.store.events(id, None, self.place.after_seq, u32::MAX)?;
        if let Some(last) = events.last() {
            self.place.after_seq = last.seq;
            update["events"] =
                events.into_iter().map(|one| history::background_event(id, one)).collect();
        }
        Ok(())
    }
}
