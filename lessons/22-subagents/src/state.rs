//! The list of children that the threads share, and the ways to look at them and cancel them.

use crate::{Child, Inheritance, Place, Progress, Subagents, folder::own_folder};
use lesson_common::{StopFlag, lock};
use miniagent::{Agent, Jail, Result};
use std::collections::HashMap;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

#[derive(Default)]
pub(crate) struct State {
    pub children: Vec<Child>,
    /// The stop flag of each child that is running, by its id.
    pub running: HashMap<String, StopFlag>,
    /// Turns that the parent has taken by itself since a person last spoke.
    pub resumes: usize,
}

impl State {
    pub fn find(&mut self, task_id: &str) -> Result<&mut Child> {
        let Some(place) = self.children.iter().position(|child| child.task_id == task_id) else {
            let advice = match self.children.last() {
                Some(newest) => format!("Call again with the newest, {}", newest.task_id),
                None => "Start one with spawn".to_string(),
            };
            return Err(format!("no subagent has the id {task_id:?}. {advice}").into());
        };
        Ok(&mut self.children[place])
    }

    /// Skips the ids that are in use, and those whose folders an earlier conversation left behind.
    pub fn next_id(&self, workspace: &Jail) -> String {
        let mut number = self.children.len();
        loop {
            number += 1;
            let task_id = format!("sub-{number}");
            let is_listed = self.children.iter().any(|child| child.task_id == task_id);
            if !is_listed && !workspace.root.join(own_folder(&task_id)).exists() {
                return task_id;
            }
        }
    }

    pub fn mark_ended(&mut self, ended: &Child) {
        self.running.remove(&ended.task_id);
        if let Ok(listed) = self.find(&ended.task_id) {
            // If the conversation was cleared meanwhile, the mark says that nobody waits for this.
            *listed = Child { delivered: listed.delivered, ..ended.clone() };
        }
    }
}

impl Subagents {
    /// `build` makes a child's model and tools, for the folder and the flag that it is given. The
    /// inherited rules are added later. `watch` hears the news, and its `Err` ends that child.
    pub fn new(
        parent: Inheritance,
        build: impl Fn(&Jail, &StopFlag) -> Result<Agent> + Send + Sync + 'static,
        watch: impl Fn(&Child, Progress) -> Result<()> + Send + Sync + 'static,
    ) -> Subagents {
        Subagents {
            parent,
            build: Arc::new(build),
            watch: Arc::new(watch),
            state: Arc::default(),
            ended: Arc::default(),
        }
    }

    /// Starts a child in a new folder, with copies of `files`. See [`Subagents::start`].
    pub fn spawn(&self, task: &str, label: &str, files: &[String]) -> Result<Child> {
        self.start(task, label, Place::NewFolder(files.to_vec()))
    }

    /// Takes back the children of an earlier process. Only those that have ended can come back.
    pub fn restore(&self, children: Vec<Child>) {
        self.state().children.extend(children.into_iter().filter(Child::has_ended));
    }

    /// Every child, the oldest first. Looking delivers nothing.
    pub fn list(&self) -> Vec<Child> {
        self.state().children.clone()
    }

    /// Asks a child to stop, and says whether it was running. It ends a moment later.
    pub fn cancel(&self, task_id: &str) -> bool {
        let state = self.state();
        let Some(stop) = state.running.get(task_id) else { return false };
        stop.stop();
        true
    }

    /// Asks every child to stop, and says whether any was running.
    pub fn cancel_all(&self) -> bool {
        let state = self.state();
        for stop in state.running.values() {
            stop.stop();
        }
        !state.running.is_empty()
    }

    /// Cancels every child and waits for them, so that none is interrupted when the program ends.
    pub fn shut_down(&self) {
        self.cancel_all();
        let mut state = self.state();
        while !state.running.is_empty() {
            state = self.sleep(state);
        }
    }

    /// A copy of one child, to use outside the lock.
    pub(crate) fn child(&self, task_id: &str) -> Result<Child> {
        Ok(self.state().find(task_id)?.clone())
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Releases the lock until a child ends, or until it is time to look at the stop flag again.
    pub(crate) fn sleep<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let woken = self.ended.wait_timeout(state, Duration::from_millis(50));
        woken.unwrap_or_else(PoisonError::into_inner).0
    }
}
