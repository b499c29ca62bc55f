//! The list of children that the threads share.

use crate::child::{Child, own_folder};
use lesson_common::{PAUSE, StopFlag, lock};
use miniagent::{Jail, Result};
use std::collections::HashMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub(crate) struct Shared {
    state: Mutex<State>,
    /// Wakes whoever waits, each time a child ends.
    pub ended: Condvar,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Releases the lock until a child ends, or until it is time to look at the stop flag again.
    pub fn sleep<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let woken = self.ended.wait_timeout(state, PAUSE);
        woken.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Changes a child under the lock, and returns a copy to use outside it.
    pub fn update(&self, task_id: &str, change: impl FnOnce(&mut Child)) -> Result<Child> {
        let mut state = self.lock();
        let child = state.find(task_id)?;
        change(child);
        Ok(child.clone())
    }
}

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
