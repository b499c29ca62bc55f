//! What a session has paid for: the tokens of every model call, and lesson 14's summary.

use crate::{SessionId, Store};
use lesson_budgets::usage_of;
use lesson_compaction::Summary;
use miniagent::{Message, Model, OnText, Reply, Request, Result, Role, Stop, Usage};
use rusqlite::params;
use std::sync::Arc;

/// Tells `count` what each call cost, and whether that is an estimate. A hook would miss the calls
/// for plans and summaries, and every reply that does not arrive whole.
pub struct Counted<F> {
    pub model: Arc<dyn Model>,
    pub count: F,
}

impl<F: Fn(Usage, bool) + Send + Sync> Model for Counted<F> {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut so_far = Reply::new(Message::new(Role::Assistant, ""));
        let result = self.model.chat(request, &mut |piece| {
            so_far.message.content += piece;
            on_text(piece)
        });

        let paid_for = match &result {
            Ok(reply) => reply,
            Err(error) if error.is::<Stop>() || !so_far.message.content.is_empty() => &so_far,
            Err(_) => return result,
        };
        let usage = usage_of(request, paid_for);
        (self.count)(usage, paid_for.usage != Some(usage));
        result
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

    /// `model`, with each of its calls added to the session's total.
    pub(crate) fn counted(self, id: SessionId, model: Arc<dyn Model>) -> Arc<dyn Model> {
        let count = move |usage, is_estimate: bool| {
            let sql = "UPDATE sessions SET total_prompt_tokens = total_prompt_tokens + ?,
                total_completion_tokens = total_completion_tokens + ?,
                total_is_estimated = total_is_estimated OR ? WHERE id = ?";
            let (prompt, completion) = storable(usage);
            // The reply is paid for, so we use it even if this fails. Storing the step reports it.
            let _ = self.connection().execute(sql, (prompt, completion, is_estimate, id.as_str()));
        };
        Arc::new(Counted { model, count })
    }
}

/// SQLite has no u64, and a server that reports billions of tokens for one call is wrong.
pub(crate) fn storable(usage: Usage) -> (u32, u32) {
    let prompt = u32::try_from(usage.prompt_tokens).unwrap_or(u32::MAX);
    let completion = u32::try_from(usage.completion_tokens).unwrap_or(u32::MAX);
    (prompt, completion)
}
