//! A guard handles one way in which real servers and models go wrong. The agent is
//! whole without them: they use only its public seams, as a lesson would.
//!
//! | Guard | What goes wrong |
//! |---|---|
//! | [`thinking`] | The answer has the model's thinking in it. Read this small guard first. |
//! | [`retry`] | The server is busy, or the connection drops. |
//! | [`fit`] | The context is full. |
//! | [`repair`] | A strict server refuses something odd in the conversation. |
//! | [`ask_again`] | A call comes as text, or does not come at all. |
//! | [`results_first`] | The model saves a result before it has seen it. |
//! | [`cut_replies`] | The server stops the model before its end. |
//! | [`repeats`] | The model makes one call again and again. |
//!
//! The last two are hooks. Each of the others is a `Model` that holds a `Model`:
//!
//! ```text
//! the loop ─▶ ResultsFirst ─▶ AskAgain ─▶ Thinking ─▶ Repair ─▶ Fit ─▶ Retry ─▶ your model
//! ```
//!
//! A model that changes how the server is spoken to, such as lesson 8's `Streaming` or
//! lesson 9's `TextReact`, goes at the inner end.

pub mod ask_again;
pub mod cut_replies;
pub mod fit;
pub mod repair;
pub mod repeats;
pub mod results_first;
pub mod retry;
pub mod thinking;

use crate::{Agent, Model};
use std::sync::Arc;

/// Gives `agent` every guard. For `tell`, pass [`crate::console::show`].
/// Do this before you add a hook that asks a person, so nobody is asked about a useless call.
pub fn attach(agent: &mut Agent, tell: impl Fn(&str, &str) + Send + Sync + 'static) {
    agent.model = around(agent.model.clone(), Box::new(tell));
    agent.hooks.push(Box::new(cut_replies::CutReplies::default()));
    agent.hooks.push(Box::new(repeats::Repeats::default()));
}

/// `model`, inside the guards that are models.
pub fn around(model: Arc<dyn Model>, tell: retry::Tell) -> Arc<dyn Model> {
    let model = Arc::new(retry::Retry { model, tell });
    let model = Arc::new(fit::Fit::new(model));
    let model = Arc::new(repair::Repair::new(model));
    let model = Arc::new(thinking::Thinking(model));
    let model = Arc::new(ask_again::AskAgain(model));
    Arc::new(results_first::ResultsFirst(model))
}
