//! An executor that lets slow calls wait side by side, without changing what they return.

use miniagent::executor::{OUTPUT_CAP, clip, run_call};
use miniagent::{Executor, Observation, Registry, ToolCall};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{thread, time::Instant};

/// Runs neighbouring calls that only read at the same time. A call that writes runs alone, after
/// every call before it and before every call after it.
#[derive(Clone, Copy, Debug)]
pub struct Parallel {
    threads: usize,
}

impl Parallel {
    /// At most `threads` calls run at once, however many the model asks for. 0 counts as 1.
    pub fn new(threads: usize) -> Parallel {
        Parallel { threads: threads.max(1) }
    }

    /// Each thread takes the next call that nobody has, so one slow call holds up no other.
    fn run_together(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        // Calls finish in any order, so each has a slot of its own for its result.
        let slots = vec![OnceLock::new(); calls.len()];
        let next = AtomicUsize::new(0);
        let work = || {
            loop {
                let place = next.fetch_add(1, Ordering::Relaxed);
                let Some(call) = calls.get(place) else { break };
                slots[place].get_or_init(|| run_guarded(tools, call));
            }
        };
        // `scope` waits for its threads, which is why they may borrow our variables.
        thread::scope(|scope| {
            for _ in 1..self.threads.min(calls.len()) {
                scope.spawn(work);
            }
            work(); // this thread works too, so a lone call starts no other
        });
        slots.into_iter().map(|slot| slot.into_inner().expect("every call was taken")).collect()
    }
}

/// Four threads: calls mostly wait, so the bound is there to spare the servers, not our cores.
impl Default for Parallel {
    fn default() -> Parallel {
        Parallel::new(4)
    }
}

impl Executor for Parallel {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        // Neighbours stay in one group if both only read, so each write is a group of one.
        for group in calls.chunk_by(|a, b| tools.only_reads(a) && tools.only_reads(b)) {
            observations.extend(self.run_together(tools, group));
        }
        observations
    }
}

/// The core's `run_call`, except that a bug in a tool costs one call and not the whole program.
fn run_guarded(tools: &Registry, call: &ToolCall) -> Observation {
    let started = Instant::now();
    // `AssertUnwindSafe` accepts that the tool may be left half-way. The model is told as much.
    catch_unwind(AssertUnwindSafe(|| run_call(tools, call))).unwrap_or_else(|panic| {
        // A panic's message is a `String` if it was formatted, and a `&str` if not.
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        let cause = clip(cause, tools.output_cap.unwrap_or(OUTPUT_CAP));
        let error = format!("the tool crashed, perhaps half-way ({cause}). Try another way");
        let mut observation = Observation::new(Err(error.into()));
        observation.duration = started.elapsed();
        observation
    })
}
