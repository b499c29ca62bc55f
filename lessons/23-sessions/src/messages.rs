//! A session's conversation.

use crate::{SessionId, Store, Summary, log, spending::storable, store::one_line};
use lesson_subagents::{Child, is_notice, notice_message};
use miniagent::{Memory, Message, Result, Role, Usage, files, json};
use rusqlite::{Connection, Row, params};
use std::path::Path;

/// A session with no title takes this many characters of its first message.
const TITLE_LENGTH: usize = 30;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredMessage {
    /// Rises with every message, and is never used again.
    pub id: i64,
    pub message: Message,
    /// False for a tool's result that is a failure.
    pub ok: bool,
    pub created_at: String,
}

/// What a step adds to the database. All of it is stored, or none.
#[derive(Default)]
pub(crate) struct Step {
    pub messages: Vec<Message>,
    /// The ids of the calls that failed.
    pub failed: Vec<String>,
    pub usage: Usage,
    /// The subagents. One is `delivered` if its result is in these messages, or in earlier ones.
    pub children: Vec<Child>,
}

impl Step {
    /// Bare messages may not say which calls failed or which are from subagents, so here the
    /// wording is all that we have.
    pub fn from_messages(messages: Vec<Message>) -> Step {
        let mut step = Step { messages, ..Step::default() };
        for message in &mut step.messages {
            if message.content.starts_with("Error:") {
                step.failed.extend(message.tool_call_id.clone());
            }
            if message.role == Role::User && is_notice(&message.content) {
                *message = notice_message(&message.content);
            }
        }
        step
    }
}

impl Store {
    /// The whole conversation, oldest first.
    pub fn messages(&self, id: &SessionId) -> Result<Vec<StoredMessage>> {
        self.summary(id)?;
        let sql = "SELECT id, body, ok, created_at FROM messages WHERE session_id = ? ORDER BY id";
        self.query(sql, [id.as_str()], read_message)
    }

    /// The id of the newest message, or 0.
    pub fn last_message_id(&self, id: &SessionId) -> Result<i64> {
        let sql = "SELECT coalesce(max(id), 0) FROM messages WHERE session_id = ?";
        Ok(self.connection().query_row(sql, [id.as_str()], |row| row.get(0))?)
    }

    /// Makes a new session of the core's memory.json, which is only read.
    pub fn import(&self, path: &Path, id: Option<&SessionId>) -> Result<Summary> {
        let refuse = |error| format!("cannot import {}: {error}", path.display());
        let step = Step::from_messages(read_memory(path).map_err(refuse)?);
        let id = self.write(|connection| {
            let id = self.insert_session(connection, id, "")?;
            insert_step(connection, &id, &step)?;
            Ok(id)
        })?;
        self.summary(&id)
    }
}

pub(crate) fn insert_step(connection: &Connection, id: &SessionId, step: &Step) -> Result<()> {
    let sql = "INSERT INTO messages (session_id, kind, ok, body) VALUES (?, ?, ?, ?)";
    let mut insert = connection.prepare_cached(sql)?;
    let mut added = Vec::new();
    for message in &step.messages {
        let failed = message.tool_call_id.as_ref().is_some_and(|call| step.failed.contains(call));
        let body = serde_json::to_string(message)?;
        added.push(insert.insert(params![id.as_str(), kind(message), !failed, body])?);
    }
    for child in step.children.iter().filter(|child| child.delivered) {
        let sql = "UPDATE subagents SET delivered = 1 WHERE session_id = ? AND task_id = ?";
        connection.prepare_cached(sql)?.execute([id.as_str(), &child.task_id])?;
    }

    let sql = "UPDATE sessions SET title = iif(title = '', ?, title), unfinished = NULL,
        prompt_tokens = prompt_tokens + ?, completion_tokens = completion_tokens + ?,
        updated_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = ? RETURNING run_is_open";
    let (prompt, completion) = storable(step.usage);
    let values = params![title_from(&step.messages), prompt, completion, id.as_str()];
    let run_tells_of_it: bool = connection.query_row(sql, values, |row| row.get(0))?;

    if !run_tells_of_it && let Some(first) = added.first() {
        let range = json!({"after": first - 1, "last": added.last()});
        log::append(connection, id, None, "messages", None, &range)?;
    }
    Ok(())
}

fn title_from(messages: &[Message]) -> String {
    match messages.iter().find(|message| kind(message) == "user") {
        Some(first) => one_line(&first.content).chars().take(TITLE_LENGTH).collect(),
        None => String::new(),
    }
}

fn kind(message: &Message) -> &'static str {
    match message.role {
        Role::Assistant => "assistant",
        Role::Tool => "tool",
        _ if message.extra.contains_key("miniagent_from") => "notice",
        _ => "user",
    }
}

fn read_message(row: &Row) -> Result<StoredMessage> {
    let id = row.get(0)?;
    let message = serde_json::from_str(row.get_ref(1)?.as_str()?);
    let message = message.map_err(|error| format!("stored message {id} is damaged: {error}"))?;
    Ok(StoredMessage { id, message, ok: row.get(2)?, created_at: row.get(3)? })
}

/// Reads it as [`Memory::open`] does, without taking it over.
fn read_memory(path: &Path) -> Result<Vec<Message>> {
    let text = files::read_text(path, 1_000_000_000)?;
    let messages = serde_json::from_str(if text.trim().is_empty() { "[]" } else { &text });
    let messages = messages.map_err(|error| format!("it is not a conversation: {error}"))?;
    Ok(Memory::from_messages(messages)?.messages)
}
