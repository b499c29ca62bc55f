//! What a session has paid for: the tokens of every model call, and lesson 14's summary.

use crate::{SessionId, Store};
use lesson_budgets::Budget;
use lesson_compaction::Summary;
use miniagent::{Result, Usage};
use rusqlite::params;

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

    /// Whatever is charged to this is added to the session's total.
    pub(crate) fn meter(self, id: SessionId) -> Budget {
        Budget::default().watched_by(move |usage, is_estimate| {
            let sql = "UPDATE sessions SET total_prompt_tokens = total_prompt_tokens + ?,
                total_completion_tokens = total_completion_tokens + ?,
                total_is_estimated = total_is_estimated OR ? WHERE id = ?";
            let (prompt, completion) = storable(usage);
            // The reply is paid for, so we use it even if this fails. Storing the step reports it.
            let _ = self.connection().execute(sql, (prompt, completion, is_estimate, id.as_str()));
        })
    }
}

/// SQLite has no u64, and a server that reports billions of tokens for one call is wrong.
pub(crate) fn storable(usage: Usage) -> (u32, u32) {
    let fit = |count: u64| u32::try_from(count).unwrap_or(u32::MAX);
    (fit(usage.prompt_tokens), fit(usage.completion_tokens))
}
