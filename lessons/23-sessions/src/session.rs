//! The full agent, at work on one stored conversation.

use crate::recorder::{Recorder, child_event};
use crate::{Parts, SessionId, Store};
use lesson_jail::Approval;
use lesson_streaming::StopFlag;
use lesson_subagents::{Child, Progress, Subagents};
use miniagent::{Agent, Memory, Outcome, Result};

#[non_exhaustive]
pub struct Session {
    /// Add your own hooks here, such as the console.
    pub agent: Agent,
    pub subagents: Subagents,
}

impl Session {
    /// Carries on from what is stored, and stores all that follows. Keep one `Session` for an id at
    /// a time. `on_news` hears of the subagents, each time after the news has been stored.
    pub fn open(
        parts: &Parts,
        store: &Store,
        id: &SessionId,
        stop: &StopFlag,
        approval: Approval,
        on_news: impl Fn(&Child, Progress) + Send + Sync + 'static,
    ) -> Result<Session> {
        let (shared, shared_id) = (store.clone(), id.clone());
        let watch = move |child: &Child, progress: Progress| {
            if let Some((name, data)) = child_event(child, progress) {
                shared.add_child_event(&shared_id, child, name, &data)?;
            }
            on_news(child, progress);
            Ok(())
        };
        let (mut agent, subagents) =
            parts.full_agent(&store.workspace(id)?, stop, approval, watch)?;

        let messages = store.messages(id)?.into_iter().map(|stored| stored.message).collect();
        let memory = Memory::from_messages(messages);
        agent.memory = memory.map_err(|error| format!("session {id} is damaged: {error}"))?;
        subagents.restore(store.subagents(id)?.into_iter().map(|stored| stored.child).collect());
        agent.hooks.push(Box::new(Recorder::new(store.clone(), id.clone(), subagents.clone())));
        Ok(Session { agent, subagents })
    }

    /// See [`Subagents::turn`].
    pub fn turn(&mut self, task: &str) -> Outcome {
        self.subagents.turn(&mut self.agent, task)
    }

    /// See [`Subagents::resume`].
    pub fn resume(&mut self, notice: &str) -> Outcome {
        self.subagents.resume(&mut self.agent, notice)
    }
}
