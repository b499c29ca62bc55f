//! A step enters the conversation only when it is whole. This keeps what a step had done before a
//! stop or a crash, so that the model does not do it a second time.

use crate::messages::{Step, insert_step};
use crate::{SessionId, Store};
use lesson_common::lock;
use lesson_executor::Watcher;
use miniagent::{Agent, Event, Hook, Message, Outcome, Result, Role, json};
use std::sync::{Arc, Mutex};

const NOT_STARTED: &str = "Error: not run, because the program ended";
const CUT_OFF: &str = "Error: the program ended during this call. Check what it did, then go on";

#[derive(Clone, Default)]
pub(crate) struct Unfinished {
    /// The model's words, until they are in the conversation.
    words: Arc<Mutex<String>>,
    /// The reply, and for each call what the model should read if the program ended now.
    step: Arc<Mutex<Vec<Message>>>,
}

impl Unfinished {
    /// Add this to the agent's executor, and `self` to its hooks.
    pub fn watcher(&self, store: &Store, id: &SessionId) -> Arc<Watcher> {
        let (step, store, id) = (self.step.clone(), store.clone(), id.clone());
        Arc::new(move |_, call, result| {
            let text = result.map_or(CUT_OFF, |result| &result.text);
            let mut step = lock(&step);
            for message in step.iter_mut() {
                if message.tool_call_id.as_ref() == Some(&call.id) {
                    message.content = text.to_string();
                }
            }
            // If the database is failing, storing the whole step will report that.
            let sql = "UPDATE sessions SET unfinished = ? WHERE id = ?";
            let _ = store.connection().execute(sql, [&json!(*step).to_string(), id.as_str()]);
        })
    }

    /// The user has read the words that came before a stop, so "go on" must be able to go on.
    pub fn keep_words(&self, agent: &mut Agent, outcome: Outcome) -> Outcome {
        let words = std::mem::take(&mut *lock(&self.words));
        if !matches!(outcome, Outcome::Stopped(_)) || words.trim().is_empty() {
            return outcome;
        }
        let reply = Message::new(Role::Assistant, format!("{words}\n\n[Stopped here.]"));
        agent.commit(&[reply]).map_or_else(Outcome::from_error, |()| outcome)
    }
}

impl Hook for Unfinished {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Text(piece) => lock(&self.words).push_str(piece),
            Event::Replied(reply) => {
                let mut step = vec![reply.message.clone()];
                for call in &reply.message.tool_calls {
                    step.push(Message::tool_result(call, NOT_STARTED));
                }
                *lock(&self.step) = step;
            }
            Event::Committed(_) => lock(&self.words).clear(),
            _ => {}
        }
        Ok(())
    }
}

impl Store {
    /// Ends all that a dead program left under way. Call this only when no program has the session.
    pub(crate) fn recover(&self, id: &SessionId) -> Result<()> {
        let sql = "SELECT unfinished, run_is_open FROM sessions WHERE id = ?";
        let (unfinished, run_is_open): (Option<String>, bool) =
            self.connection().query_row(sql, [id.as_str()], |row| row.try_into())?;

        if let Some(messages) = unfinished {
            let step = Step::from_messages(serde_json::from_str(&messages)?);
            self.write(|connection| insert_step(connection, id, &step))?;
        }
        if run_is_open {
            let message = "the server ended during this run. What it had finished is saved";
            self.add_entry(id, "error", None, &json!({"code": "INTERRUPTED", "message": message}))?;
        }
        self.fail_running_children(id)
    }
}
