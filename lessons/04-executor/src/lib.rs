//! An executor that lets slow calls wait side by side, without changing what they return.

mod guard;

use guard::run_guarded;
use miniagent::{Executor, Observation, Registry, ToolCall};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

/// Runs neighbouring calls that only read at the same time. A call that writes runs alone, after
/// every call before it and before every call after it.
#[derive(Clone)]
pub struct Parallel {
    threads: usize,
    /// Hooks hear of results only after the whole batch. Lessons 23 and 24 need them sooner.
    pub watchers: Vec<Arc<Watcher>>,
}

/// Hears of each call as it starts, with `None`, and again with its result.
pub type Watcher = dyn Fn(&Registry, &ToolCall, Option<&Observation>) + Send + Sync;

impl Executor for Parallel {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();

        // `chunk_by` keeps two neighbours in one group if both only read.
        // So each write is a group of its own.
        for group in calls.chunk_by(|a, b| tools.only_reads(a) && tools.only_reads(b)) {
            for call in group {
                self.tell_watchers(tools, call, None);
            }
            for (call, observation) in group.iter().zip(self.run_together(tools, group)) {
                self.tell_watchers(tools, call, Some(&observation));
                observations.push(observation);
            }
        }
        observations
    }
}

impl Parallel {
    /// At most `threads` calls run at once, however many the model asks for. 0 counts as 1.
    pub fn new(threads: usize) -> Parallel {
        Parallel { threads: usize::max(threads, 1), watchers: Vec::new() }
    }

    fn tell_watchers(&self, tools: &Registry, call: &ToolCall, result: Option<&Observation>) {
        for watcher in &self.watchers {
            watcher(tools, call, result);
        }
    }

    fn run_together(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        // Calls finish in any order, so each call has its own slot for its result.
        // A `OnceLock` is a slot that any thread can fill, once.
        let slots = vec![OnceLock::new(); calls.len()];
        let next = AtomicUsize::new(0);
        let workers = usize::min(self.threads, calls.len());

        // `scope` waits for its threads to end, which is why they may borrow our variables.
        thread::scope(|scope| {
            for _ in 1..workers {
                scope.spawn(|| work(tools, calls, &next, &slots));
            }
            // This thread is a worker too, so a single call starts no new thread.
            work(tools, calls, &next, &slots);
        });

        let mut observations = Vec::new();
        for slot in slots {
            observations.push(slot.into_inner().expect("the workers fill every slot"));
        }
        observations
    }
}

/// One worker. It takes the next call that nobody has taken, until no call is left.
fn work(tools: &Registry, calls: &[ToolCall], next: &AtomicUsize, slots: &[OnceLock<Observation>]) {
    loop {
        // No two workers get the same index. `Relaxed` says that we need nothing more than that.
        let index = next.fetch_add(1, Ordering::Relaxed);
        if index >= calls.len() {
            return;
        }

        let observation = run_guarded(tools, &calls[index]);
        slots[index].set(observation).expect("only one worker gets each index");
    }
}

/// Four threads. Calls mostly wait, so the limit protects the servers, and not our own computer.
impl Default for Parallel {
    fn default() -> Parallel {
        Parallel::new(4)
    }
}
