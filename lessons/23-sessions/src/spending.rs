//! What a session has paid for: the tokens of every model call, and lesson 14's summary.

use crate::{SessionId, Store};
use lesson_budgets::usage_of;
use lesson_compaction::Summary;
use miniagent::{Model, OnText, Reply, Request, Result, Usage};
use rusqlite::params;
use std::sync::Arc;

/// Adds each call to a session's total. A hook would miss the calls for plans and summaries.
pub(crate) struct Counted {
    pub model: Arc<dyn Model>,
    pub store: Store,
    pub id: SessionId,
}

impl Model for Counted {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let reply = self.model.chat(request, on_text)?;
        // The reply is paid for, so we use it even if this fails. Storing the step reports that.
        let _ = self.store.add_to_total(&self.id, usage_of(request, &reply));
        Ok(reply)
    }
}

impl Store {
    /// The stored summary. One that cannot be read is ignored, since it can be made again.
    pub(crate) fn compaction(&self, id: &SessionId) -> Result<Summary> {
        let sql = "SELECT coalesce(compaction, '') FROM sessions WHERE id = ?";
        let json: String = self.connection().query_row(sql, [id.as_str()], |row| row.get(0))?;
        Ok(serde_json::from_str(&json).unwrap_or_default())
    }

    pub(crate) fn save_compaction(&self, id: &SessionId, summary: &Summary) -> Result<()> {
        let sql = "UPDATE sessions SET compaction = ? WHERE id = ?";
        self.connection().execute(sql, params![serde_json::to_string(summary)?, id.as_str()])?;
        Ok(())
    }

    fn add_to_total(&self, id: &SessionId, usage: Usage) -> Result<()> {
        let sql = "UPDATE sessions SET total_prompt_tokens = total_prompt_tokens + ?,
            total_completion_tokens = total_completion_tokens + ? WHERE id = ?";
        let (prompt, completion) = storable(usage);
        self.connection().execute(sql, params![prompt, completion, id.as_str()])?;
        Ok(())
    }
}

/// SQLite has no u64, and a server that reports billions of tokens for one call is wrong.
pub(crate) fn storable(usage: Usage) -> (u32, u32) {
    let prompt = u32::try_from(usage.prompt_tokens).unwrap_or(u32::MAX);
    let completion = u32::try_from(usage.completion_tokens).unwrap_or(u32::MAX);
    (prompt, completion)
}
