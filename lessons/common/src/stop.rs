//! Rust cannot kill a thread. So to stop a run we raise a flag, and each slow part looks at it.

use crate::{lock, tool::wrap_all};
use miniagent::{Agent, Event, Hook, Result, Stop, executor::Sequential};
use miniagent::{Executor, Observation, Registry, ToolCall};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

/// It goes from false to true once, and never back.
type Signal = Arc<AtomicBool>;

/// Clones are the same flag: give one to the model, one to each slow tool, and keep one.
#[derive(Clone, Debug, Default)]
pub struct StopFlag {
    own: Arc<Mutex<Signal>>,
    /// The signals that its parents had when it was made.
    inherited: Vec<Signal>,
}

impl StopFlag {
    /// Raises this flag and its children's. Any thread may call it.
    pub fn stop(&self) {
        lock(&self.own).store(true, SeqCst);
    }

    /// Lowers this flag for the next turn. Its children keep the old signal and stay stopped,
    /// because a busy child may not have looked at its flag yet.
    pub fn reset(&self) {
        let mut own = lock(&self.own);
        if own.load(SeqCst) {
            *own = Signal::default();
        }
    }

    pub fn is_stopped(&self) -> bool {
        lock(&self.own).load(SeqCst) || self.inherited.iter().any(|signal| signal.load(SeqCst))
    }

    /// Write `flag.check()?` wherever it is safe to stop.
    pub fn check(&self) -> Result<()> {
        if self.is_stopped() {
            return Err(Stop("interrupted".into()).into());
        }
        Ok(())
    }

    /// A new flag that can be stopped alone, and that stops when this one does.
    pub fn child(&self) -> StopFlag {
        let mut inherited = self.inherited.clone();
        inherited.push(lock(&self.own).clone());
        StopFlag { own: Arc::default(), inherited }
    }

    /// Makes `agent` obey this flag between steps, and between the calls of one batch: a call that
    /// has not started is not run, and its result says so. Choose the agent's executor first.
    pub fn attach(&self, agent: &mut Agent) {
        agent.hooks.insert(0, Box::new(self.clone()));
        let inner = std::mem::replace(&mut agent.executor, Box::new(Sequential));
        agent.executor = Box::new(Gate { inner, stop: self.clone() });
    }
}

impl Hook for StopFlag {
    /// Only during a step. An answer that is already stored counts, and `clear` must still work.
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Step(_) | Event::Text(_) | Event::Replied(_) => self.check(),
            Event::Call(_) | Event::Observed(..) => self.check(),
            _ => Ok(()),
        }
    }
}

/// No hook runs between the calls of one batch, so a stop there needs the executor's help.
/// It puts the check in front of each tool, so `inner` may run them in any order, or in parallel.
struct Gate {
    inner: Box<dyn Executor>,
    stop: StopFlag,
}

impl Executor for Gate {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let (mut gated, stop) = (tools.clone(), self.stop.clone());
        wrap_all(&mut gated, move |tool, args| {
            if stop.is_stopped() {
                return Err("not run, because the user stopped the task".into());
            }
            tool.call(args)
        });
        self.inner.run(&gated, calls)
    }
}
