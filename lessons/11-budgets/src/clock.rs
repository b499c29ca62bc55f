//! A stopwatch that runs while anyone is at work. A chat that waits for its user spends nothing,
//! and two agents that work side by side for a minute spend one minute.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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
pub(crate) struct Working(Clock);

impl Clock {
    pub fn start(&self) -> Working {
        let mut state = self.state();
        state.workers += 1;
        state.running_since.get_or_insert_with(Instant::now);
        Working(self.clone())
    }

    pub fn elapsed(&self) -> Duration {
        let state = self.state();
        state.earlier + state.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.workers -= 1;
        if state.workers == 0
            && let Some(since) = state.running_since.take()
        {
            state.earlier += since.elapsed();
        }
    }
}
