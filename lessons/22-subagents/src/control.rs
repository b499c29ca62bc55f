//! Looking at the children, and cancelling them.

use crate::{child::Child, subagents::Subagents};

impl Subagents {
    /// Takes back the children of an earlier process. Only those that have ended can come back.
    pub fn restore(&self, children: Vec<Child>) {
        self.shared.lock().children.extend(children.into_iter().filter(Child::has_ended));
    }

    /// Every child, the oldest first. Looking delivers nothing.
    pub fn list(&self) -> Vec<Child> {
        self.shared.lock().children.clone()
    }

    /// Asks a child to stop, and says whether it was running. It ends a moment later.
    pub fn cancel(&self, task_id: &str) -> bool {
        let state = self.shared.lock();
        let Some(stop) = state.running.get(task_id) else { return false };
        stop.stop();
        true
    }

    /// Asks every child to stop, and says whether any was running.
    pub fn cancel_all(&self) -> bool {
        let state = self.shared.lock();
        for stop in state.running.values() {
            stop.stop();
        }
        !state.running.is_empty()
    }

    /// Cancels every child and waits for them, so that none is interrupted when the program ends.
    pub fn shut_down(&self) {
        self.cancel_all();
        let mut state = self.shared.lock();
        while !state.running.is_empty() {
            state = self.shared.sleep(state);
        }
    }
}
