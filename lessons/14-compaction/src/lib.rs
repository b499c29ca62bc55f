//! When the conversation nears a token limit, older messages become a summary in the system
//! message. Only the request changes: memory and its file keep every word.
//!
//! The idea is in `compactor.rs`. This file has the settings.

mod compactor;
mod context;
mod cut;
mod fallback;
mod parts;
mod summary;

pub use summary::Summary;

use compactor::Compactor;
use lesson_common::tokens::estimate_text;
use miniagent::console::show;
use miniagent::{Agent, Config, Model, Result, Usage};
use std::sync::Arc;

/// Below this there is no room for a summary and the instructions for writing one.
const SMALLEST_LIMIT: u64 = 500;

type OnSummary = dyn FnMut(&Summary, Usage) -> Result<()> + Send;

pub struct Compaction {
    model: Arc<dyn Model>,
    limit: u64,
    stored: Summary,
    notify: Box<dyn Fn(&str) + Send>,
    on_summary: Box<OnSummary>,
}

impl Compaction {
    /// `model` writes the summaries, and `limit` is the size of its context in tokens.
    pub fn new(model: Arc<dyn Model>, limit: u64) -> Result<Compaction> {
        if limit < SMALLEST_LIMIT {
            return Err(format!("set CONTEXT_TOKENS to at least {SMALLEST_LIMIT}").into());
        }

        Ok(Compaction {
            model,
            limit,
            stored: Summary::default(),
            notify: Box::new(|text| show("Compact", text)),
            on_summary: Box::new(|_, _| Ok(())),
        })
    }

    /// Takes the limit from CONTEXT_TOKENS.
    pub fn from_config(model: Arc<dyn Model>, config: &Config) -> Result<Compaction> {
        Compaction::new(model, config.context_tokens()?.into())
    }

    /// Sends progress and failures to `notify` in place of the terminal.
    pub fn notify(mut self, notify: impl Fn(&str) + Send + 'static) -> Compaction {
        self.notify = Box::new(notify);
        self
    }

    /// Calls `store` after every reply of the summariser, with the summary as it now stands and
    /// the tokens of that one call. An `Err` from `store` ends the run.
    ///
    /// Give the summary to [`Compaction::resume`] next time, and delete it when the conversation
    /// is cleared.
    pub fn on_summary(
        mut self,
        store: impl FnMut(&Summary, Usage) -> Result<()> + Send + 'static,
    ) -> Compaction {
        self.on_summary = Box::new(store);
        self
    }

    /// Starts from a stored summary of the agent's memory. A summary that does not fit the
    /// history, or that is too long for today's limit, is ignored and made again.
    pub fn resume(mut self, summary: Summary) -> Compaction {
        let tokens = estimate_text(&summary.text);
        if tokens > 0 && tokens <= self.limit / 4 {
            self.stored = summary;
        }
        self
    }

    /// Adds the hook. It must see every message, so it takes the place of the agent's window.
    /// Call this after adding the tools and any hook that adds to a request, as they use space.
    pub fn attach(self, agent: &mut Agent) {
        let compactor = Compactor::new(self, agent);
        agent.window = usize::MAX;
        agent.hooks.push(Box::new(compactor));
    }
}
