//! The idea: load a stored conversation into the agent, and add a hook that stores each step.

use crate::claim::Claim;
use crate::messages::{Step, insert_step};
use crate::{Parts, SessionId, Store};
use crate::{undo::Undo, unfinished::Unfinished};
use lesson_common::{StopFlag, lock};
use lesson_jail::Approval;
use lesson_shell::Shell;
use lesson_subagents::{Child, Progress, Subagents};
use miniagent::{Agent, Event, Hook, Jail, Memory, Message, Outcome, Result, Role};
use std::sync::{Arc, Mutex};

/// The full agent, at work on one stored conversation.
#[non_exhaustive]
pub struct Session {
    /// Add your own hooks here, such as the console.
    pub agent: Agent,
    pub subagents: Subagents,
    /// Lists and ends the commands that the agent has left running.
    pub shell: Arc<Shell>,
    workspace: Jail,
    undo: Arc<Mutex<Undo>>,
    unfinished: Unfinished,
}

impl Session {
    /// Continues from what is stored, and stores all that follows. Keep one `Session` for an id at
    /// a time. `on_news` hears of the subagents, each time after the news has been stored.
    pub fn open(
        parts: &Parts,
        store: &Store,
        id: &SessionId,
        stop: &StopFlag,
        approval: Approval,
        on_news: impl Fn(&Child, Progress) + Send + Sync + 'static,
    ) -> Result<Session> {
        let workspace = store.workspace(id)?;
        let claim = store.claim(id)?;

        // The children's threads store their own news.
        let (child_store, child_id) = (store.clone(), id.clone());
        let watch = move |child: &Child, progress: Progress| {
            child_store.add_news(&child_id, child, progress)?;
            on_news(child, progress);
            Ok(())
        };
        let undo = Arc::new(Mutex::new(Undo::open(store.folder().join("undo").join(id.key()))));
        let mut parts = parts.clone();
        parts.session = Some((store.clone(), id.clone()));
        parts.in_project = store.summary(id)?.workspace.is_some();
        parts.undo = Some(undo.clone());
        let unfinished = Unfinished::default();
        parts.executor.watchers.insert(0, unfinished.watcher(store, id));
        let (mut agent, subagents, shell) = parts.full_agent(&workspace, stop, approval, watch)?;

        agent.memory = load_memory(store, id)?;
        let mut children = Vec::new();
        for stored in store.subagents(id)? {
            children.push(stored.child);
        }
        subagents.restore(children);

        agent.hooks.push(Box::new(Recorder {
            store: store.clone(),
            id: id.clone(),
            subagents: subagents.clone(),
            step: Step::default(),
            _claim: claim,
        }));
        agent.hooks.push(Box::new(unfinished.clone()));
        Ok(Session { agent, subagents, shell, workspace, undo, unfinished })
    }

    /// See [`Subagents::turn`].
    pub fn turn(&mut self, task: &str) -> Outcome {
        lock(&self.undo).is_new_task = true;
        let outcome = self.subagents.turn(&mut self.agent, task);
        self.unfinished.keep_words(&mut self.agent, outcome)
    }

    /// See [`Subagents::resume`].
    pub fn resume(&mut self, notice: &str) -> Outcome {
        let outcome = self.subagents.resume(&mut self.agent, notice);
        self.unfinished.keep_words(&mut self.agent, outcome)
    }

    /// Puts back what the file tools changed in the last task that used them, except where a file
    /// has changed since. The model is told too. Returns what to tell the person.
    pub fn undo(&mut self) -> Result<String> {
        let report = lock(&self.undo).take_back(&self.workspace)?.join("\n");
        if report.is_empty() {
            return Ok("There is nothing to undo.".to_string());
        }
        let heading = "[The user undid your last changes to files.]";
        let mut note = Message::new(Role::User, format!("{heading}\n{report}"));
        note.extra.insert("miniagent_from".to_string(), "undo".into());
        self.agent.commit(&[note])?;
        Ok(report)
    }

    /// Goes on from the last stored step, after a failure or a crash.
    pub fn go_on(&mut self) -> Outcome {
        let outcome = self.agent.resume();
        self.unfinished.keep_words(&mut self.agent, outcome)
    }
}

fn load_memory(store: &Store, id: &SessionId) -> Result<Memory> {
    let mut messages = Vec::new();
    for stored in store.messages(id)? {
        messages.push(stored.message);
    }
    let memory = Memory::from_messages(messages);
    Ok(memory.map_err(|error| format!("session {id} is damaged: {error}"))?)
}

/// The hook that stores each step.
struct Recorder {
    store: Store,
    id: SessionId,
    subagents: Subagents,
    /// What is not stored yet. If a write fails, it stays here and goes in with the next step.
    step: Step,
    /// Keeps other programs out of this session for as long as the agent exists.
    _claim: Claim,
}

impl Hook for Recorder {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Replied(reply) => self.step.usage += reply.usage.unwrap_or_default(),
            Event::Observed(call, result) if !result.ok => self.step.failed.push(call.id.clone()),
            Event::Committed(messages) => {
                self.step.messages.extend_from_slice(messages);
                self.save().map_err(|error| format!("could not save the session: {error}"))?;
            }
            // A reply that was dropped by a stop has still been paid for.
            Event::Finished(_) => self.save()?,
            _ => {}
        }
        Ok(())
    }
}

impl Recorder {
    /// A child's result and the mark that it was delivered go into one transaction. So after a
    /// crash the parent has either been told, or will be.
    fn save(&mut self) -> Result<()> {
        self.step.children = self.subagents.list();

        let mut connection = self.store.connection();
        let transaction = connection.transaction()?;
        insert_step(&transaction, &self.id, &self.step)?;
        transaction.commit()?;

        self.step = Step::default();
        Ok(())
    }
}
