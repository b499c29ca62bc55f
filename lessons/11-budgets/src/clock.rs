//! A stopwatch that runs while any agent works. A chat that waits for its user spends nothing,
//! and two agents that work in parallel for a minute spend one minute.

use lesson_common::lock;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub(crate) struct Clock(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    workers: usize,
    running_since: Option<Instant>,
    earlier: Duration,
}

/// Keeps the clock running for as long as it exists, so no early return can forget to stop it.
pub(crate) struct Working(Arc<Mutex<State>>);

impl Clock {
    pub fn start(&self) -> Working {
        let mut state = lock(&self.0);
        state.workers += 1;
        state.running_since.get_or_insert_with(Instant::now);
        Working(self.0.clone())
    }

    pub fn elapsed(&self) -> Duration {
        let state = lock(&self.0);
        state.earlier + state.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        let mut state = lock(&self.0);
        state.workers -= 1;
        if state.workers == 0
            && let Some(since) = state.running_since.take()
        {
            state.earlier += since.elapsed();
        }
    }
}
