//! `GET /watch`: all that a page shows, on one WebSocket. A browser allows a server only six
//! ordinary connections. If streams held those, Stop and Approve would wait behind them.

use crate::live::Live;
use crate::{ApiError, App, error::ApiResult, history, views};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::response::Response;
use lesson_sessions::Refusal;
use miniagent::{Value, json};
use serde::Deserialize;
use std::time::Duration;
use tokio::task::block_in_place;
use tokio::time::{interval, sleep};

/// Changes within this time go out together, so a fast model does not mean a message a word.
const GATHER: Duration = Duration::from_millis(20);
/// Some changes ring no bell, such as a subagent's tokens or a terminal's messages.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// The page sends nothing.
const MAX_INCOMING: usize = 1024;

/// How far the client has read. With no `session_id`, it watches only the list of sessions.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Place {
    session_id: String,
    pub after_entry: i64,
    after_seq: i64,
}

pub async fn watch(
    State(app): State<App>,
    Query(place): Query<Place>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade.max_message_size(MAX_INCOMING).on_upgrade(async |mut socket| {
        if let Err(error) = send_updates(&mut socket, app, place).await {
            send(&mut socket, &json!({"error": error})).await;
        }
    })
}

/// Ends when the client leaves.
async fn send_updates(socket: &mut WebSocket, app: App, place: Place) -> ApiResult<()> {
    let live = match place.session_id.as_str() {
        "" => None,
        id => Some(block_in_place(|| app.live(id))?),
    };
    // Listening begins before the first query, so nothing can fall between the two.
    let mut list_bell = app.list_bell.listen();
    let mut session_bell = live.as_ref().map_or(&app.list_bell, |live| &live.journal.bell).listen();
    let mut watcher = Watcher { place, sent: json!({}) };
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

        let mut update = json!({});
        if let Some(live) = &live {
            block_in_place(|| watcher.add_session(live, &mut update))?;
        }
        if with_list || watcher.sent["sessions"].is_null() {
            let sessions = block_in_place(|| views::summaries(&app))?;
            watcher.add_if_changed("sessions", sessions, &mut update);
        }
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
    place: Place,
    /// The parts that are sent whole, as they were last sent.
    sent: Value,
}

impl Watcher {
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

        let events = live.journal.store.events(id, None, self.place.after_seq, u32::MAX)?;
        if let Some(last) = events.last() {
            self.place.after_seq = last.seq;
            update["events"] =
                events.into_iter().map(|one| history::background_event(id, one)).collect();
        }
        Ok(())
    }
}
