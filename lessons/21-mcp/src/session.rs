//! MCP itself: agree on a revision, list the tools, call one.

use crate::{ServerSettings, connection::Connection, transport::connect};
use lesson_common::{StopFlag, lock};
use miniagent::{Error, Result, Value, executor::clip, json};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// This revision has no handshake. Each request says who asks, and in what revision.
const CURRENT: &str = "2026-07-28";
/// These open with `initialize`. For listing and calling tools they are all alike.
const OLDER: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// The error code with which a newer server refuses our revision.
const UNSUPPORTED_VERSION: i64 = -32022;
/// A list that is longer than this is repeating itself.
const MAX_PAGES: usize = 1000;

/// A running server. If the connection ends, the next request opens a new one.
pub struct Server {
    pub(crate) settings: ServerSettings,
    stop: StopFlag,
    session: Mutex<Arc<Session>>,
}

impl Server {
    pub fn start(settings: ServerSettings, stop: &StopFlag) -> Result<Server> {
        let session = Mutex::new(Arc::new(Session::open(&settings, stop)?));
        Ok(Server { settings, stop: stop.clone(), session })
    }

    /// The revision of the protocol that was agreed, such as `2026-07-28`.
    pub fn revision(&self) -> &'static str {
        lock(&self.session).revision
    }

    /// Every tool, as the server describes it.
    pub fn list_tools(&self) -> Result<Vec<Value>> {
        let mut tools = Vec::new();
        if !lock(&self.session).has_tools {
            return Ok(tools);
        }

        let mut params = json!({});
        for _ in 0..MAX_PAGES {
            let page = self.request("tools/list", params)?;
            tools.extend_from_slice(page["tools"].as_array().ok_or("it sent no list of tools")?);
            // A cursor is the server's own bookmark. Even an empty one means that there is more.
            let Some(cursor) = page["nextCursor"].as_str() else { return Ok(tools) };
            params = json!({"cursor": cursor});
        }
        Err(format!("its list of tools had not ended after {MAX_PAGES} pages").into())
    }

    /// A request that got no answer is never sent again: it may have done its work already.
    pub(crate) fn request(&self, method: &str, params: Value) -> Result<Value> {
        let limit = self.settings.timeout;
        let problem = match self.session()?.request(method, params, limit) {
            Ok(Some(answer)) => return result_of(answer),
            Ok(None) => too_slow(limit),
            Err(error) => error,
        };

        if method == "tools/call" {
            return Err(format!("{problem}. Check whether the call took effect").into());
        }
        Err(problem)
    }

    fn session(&self) -> Result<Arc<Session>> {
        let mut session = lock(&self.session);
        if session.connection.is_closed() {
            *session = Arc::new(Session::open(&self.settings, &self.stop)?);
        }
        Ok(session.clone())
    }
}

/// One connection, and what was agreed on it.
struct Session {
    connection: Connection,
    revision: &'static str,
    has_tools: bool,
}

impl Session {
    fn open(settings: &ServerSettings, stop: &StopFlag) -> Result<Session> {
        let connection = connect(settings, stop)?;
        let mut session = Session { connection, revision: CURRENT, has_tools: false };

        match session.discover(settings.probe_timeout) {
            Ok(true) => return Ok(session),
            // An older server answers the probe with an error, with silence, or by quitting.
            Ok(false) => {}
            Err(_) if session.connection.is_closed() => {
                session.connection = connect(settings, stop)?;
            }
            Err(_) => stop.check()?,
        }

        let answer = session.initialize(settings.timeout)?;
        // A current server that was slow to start has missed the probe, and refuses the handshake.
        if answer["error"].is_object() && session.discover(settings.timeout)? {
            return Ok(session);
        }
        session.finish_handshake(&result_of(answer)?)?;
        Ok(session)
    }

    /// Whether the server speaks the current revision.
    fn discover(&mut self, limit: Duration) -> Result<bool> {
        let answer = self.request("server/discover", json!({}), limit)?.unwrap_or_default();
        let offered = match answer["error"]["code"].as_i64() {
            Some(UNSUPPORTED_VERSION) => &answer["error"]["data"]["supported"],
            _ => &answer["result"]["supportedVersions"],
        };

        let Some(revisions) = offered.as_array() else { return Ok(false) };
        if answer["result"].is_object() && revisions.contains(&json!(CURRENT)) {
            self.has_tools = answer["result"]["capabilities"]["tools"].is_object();
            return Ok(true);
        }

        // It understood the probe, so we may use a handshake only if it offers such a revision.
        if OLDER.iter().any(|older| revisions.contains(&json!(older))) {
            return Ok(false);
        }
        Err(no_common_revision(offered))
    }

    fn initialize(&self, limit: Duration) -> Result<Value> {
        let hello =
            json!({"protocolVersion": OLDER[0], "capabilities": {}, "clientInfo": client()});
        self.connection.request("initialize", hello, limit)?.ok_or_else(|| too_slow(limit))
    }

    fn finish_handshake(&mut self, result: &Value) -> Result<()> {
        let offered = &result["protocolVersion"];
        let known = OLDER.into_iter().find(|older| offered == older);
        self.revision = known.ok_or_else(|| no_common_revision(offered))?;
        self.has_tools = result["capabilities"]["tools"].is_object();
        self.connection.notify("notifications/initialized", json!({}));
        Ok(())
    }

    fn request(&self, method: &str, mut params: Value, limit: Duration) -> Result<Option<Value>> {
        if self.revision == CURRENT {
            params["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": CURRENT,
                "io.modelcontextprotocol/clientCapabilities": {},
                "io.modelcontextprotocol/clientInfo": client()});
        }
        self.connection.request(method, params, limit)
    }
}

fn client() -> Value {
    json!({"name": "miniagent", "version": env!("CARGO_PKG_VERSION")})
}

fn result_of(mut answer: Value) -> Result<Value> {
    let error = &answer["error"];
    if !error.is_null() {
        let message = clip(error["message"].as_str().unwrap_or(&error.to_string()), 2000);
        return Err(format!("the server refused: {message} (code {})", error["code"]).into());
    }

    // Older revisions have no `resultType`, and every result of theirs is complete.
    match answer["result"]["resultType"].as_str() {
        _ if !answer["result"].is_object() => Err("the server's answer has no result".into()),
        None | Some("complete") => Ok(answer["result"].take()),
        Some(other) => {
            Err(format!("this client cannot continue from a result of type {other}").into())
        }
    }
}

fn too_slow(limit: Duration) -> Error {
    format!("the server gave no answer in {limit:?} (MCP_CALL_TIMEOUT)").into()
}

fn no_common_revision(offered: &Value) -> Error {
    format!("it speaks MCP {offered}, and this client speaks {CURRENT} and {OLDER:?}").into()
}
