//! Rust cannot kill a thread. So to stop a run we raise a flag, and each slow part looks at it.

use crate::lock;
use miniagent::{Agent, Error, Event, Hook, Result, Stop, executor::Sequential};
use miniagent::{Executor, Observation, Registry, Tool, ToolCall, Value};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};

/// Clones are the same flag: give one to the model, one to each slow tool, and keep one.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    stopped: AtomicBool,
    parent: Option<StopFlag>,
    /// `Weak` does not keep a finished child alive.
    children: Mutex<Vec<Weak<Shared>>>,
}

impl StopFlag {
    /// Raises this flag and its children's. Any thread may call it.
    pub fn stop(&self) {
        self.0.stopped.store(true, SeqCst);

        for child in lock(&self.0.children).iter() {
            if let Some(child) = child.upgrade() {
                StopFlag(child).stop();
            }
        }
    }

    /// Lowers this flag for the next turn. Its children stay stopped, because a busy child
    /// may not have looked at its flag yet.
    pub fn reset(&self) {
        self.0.stopped.store(false, SeqCst);
    }

    pub fn is_stopped(&self) -> bool {
        if self.0.stopped.load(SeqCst) {
            return true;
        }
        match &self.0.parent {
            Some(parent) => parent.is_stopped(),
            None => false,
        }
    }

    /// Write `flag.check()?` wherever it is safe to stop.
    pub fn check(&self) -> Result<()> {
        if self.is_stopped() {
            return Err(interrupted());
        }
        Ok(())
    }

    /// A new flag that can be stopped alone, and that stops when this one does.
    pub fn child(&self) -> StopFlag {
        // Locked first, so that a stop cannot pass by before the child is in the list.
        let mut children = lock(&self.0.children);
        let child = Arc::new(Shared {
            stopped: AtomicBool::new(self.is_stopped()),
            parent: Some(self.clone()),
            children: Mutex::default(),
        });

        // Forget the children that have finished.
        children.retain(|earlier| earlier.strong_count() > 0);
        children.push(Arc::downgrade(&child));
        StopFlag(child)
    }

    /// Makes `agent` obey this flag between steps, and between the calls of one batch: a call that
    /// has not started is not run, and its result says so. Choose the agent's executor first.
    pub fn attach(&self, agent: &mut Agent) {
        agent.hooks.insert(0, Box::new(self.clone()));
        let inner = std::mem::replace(&mut agent.executor, Box::new(Sequential));
        agent.executor = Box::new(Gate { inner, stop: self.clone() });
    }
}

/// The error that ends a run as stopped, and not as failed.
pub(crate) fn interrupted() -> Error {
    Stop("interrupted".into()).into()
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
        let mut gated = tools.clone();
        for tool in gated.by_name.values_mut() {
            *tool = Arc::new(GatedTool { tool: tool.clone(), stop: self.stop.clone() });
        }
        self.inner.run(&gated, calls)
    }
}

struct GatedTool {
    tool: Arc<dyn Tool>,
    stop: StopFlag,
}

impl Tool for GatedTool {
    fn spec(&self) -> Value {
        self.tool.spec()
    }

    fn call(&self, args: &Value) -> Result<String> {
        if self.stop.is_stopped() {
            return Err("not run, because the user stopped the task".into());
        }
        self.tool.call(args)
    }

    fn only_reads(&self, args: &Value) -> bool {
        self.tool.only_reads(args)
    }
}
