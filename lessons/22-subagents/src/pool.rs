//! One parent's children: starting them, waiting for them and cancelling them.

use crate::{Child, Progress, worker};
use lesson_budgets::Budget;
use lesson_jail::Approval;
use lesson_streaming::StopFlag;
use miniagent::{Agent, Jail, Result};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{collections::HashMap, fs};

/// Each child is a thread and a stream of model calls, and a confused parent would start dozens.
pub const MAX_RUNNING: usize = 4;

/// What binds the parent, and so binds its children. Otherwise `spawn` would be a way round it.
#[derive(Clone)]
pub struct Inheritance {
    /// Each child gets the folder `subagents/<task_id>` in here.
    pub workspace: Jail,
    pub stop: StopFlag,
    pub approval: Approval,
    pub budget: Budget,
}

type Build = dyn Fn(&Jail, &StopFlag) -> Result<Agent> + Send + Sync;
type Watch = dyn Fn(&Child, Progress) -> Result<()> + Send + Sync;

/// Clones share the same children.
#[derive(Clone)]
pub struct Subagents {
    pub(crate) parent: Inheritance,
    pub(crate) build: Arc<Build>,
    pub(crate) watch: Arc<Watch>,
    state: Arc<Mutex<State>>,
    /// Rung whenever a child ends.
    pub(crate) ended: Arc<Condvar>,
}

#[derive(Default)]
pub(crate) struct State {
    pub children: Vec<Child>,
    /// The flag of each child that is running, by its id.
    pub running: HashMap<String, StopFlag>,
    /// Turns that the parent has taken by itself since a person last spoke.
    pub resumes: usize,
}

impl State {
    pub fn find(&mut self, task_id: &str) -> Result<&mut Child> {
        let found = self.children.iter_mut().find(|child| child.task_id == task_id);
        Ok(found.ok_or(format!("no subagent has the id {task_id:?}. Call list_subagents"))?)
    }
}

impl Subagents {
    /// `build` makes a child's model and tools, for the folder and the flag that it is given. The
    /// inherited rules are added here. `watch` hears the news, and its `Err` ends that child.
    pub fn new(
        parent: Inheritance,
        build: impl Fn(&Jail, &StopFlag) -> Result<Agent> + Send + Sync + 'static,
        watch: impl Fn(&Child, Progress) -> Result<()> + Send + Sync + 'static,
    ) -> Subagents {
        let (build, watch) = (Arc::new(build), Arc::new(watch));
        Subagents { parent, build, watch, state: Arc::default(), ended: Arc::default() }
    }

    /// Takes back the children of an earlier process. Only those that have ended can come back.
    pub fn restore(&self, children: Vec<Child>) {
        self.state().children.extend(children.into_iter().filter(Child::has_ended));
    }

    /// Starts a child and returns at once. `files` are copied from the workspace to its folder.
    pub fn spawn(&self, task: &str, label: &str, files: &[String]) -> Result<Child> {
        self.parent.stop.check()?;
        // The lock is held from the count to the push, so two calls cannot take the last place.
        let mut state = self.state();
        if state.running.len() >= MAX_RUNNING {
            let advice = "Call subagent_wait or cancel_subagent first";
            return Err(format!("{MAX_RUNNING} subagents are running already. {advice}").into());
        }
        let (task_id, folder) = self.make_folder(&mut state, files)?;
        let child = Child { task_id, label: label.into(), task: task.into(), ..Child::default() };
        let stop = self.parent.stop.child();
        state.running.insert(child.task_id.clone(), stop.clone());
        state.children.push(child.clone());
        drop(state);

        worker::start(self, child.clone(), folder, stop);
        Ok(child)
    }

    /// Every child, the oldest first. Looking delivers nothing.
    pub fn list(&self) -> Vec<Child> {
        self.state().children.clone()
    }

    /// Returns the child once it has ended or the time is up. An ending counts as delivered.
    pub fn wait(&self, task_id: &str, timeout: Duration) -> Result<Child> {
        let started = Instant::now();
        let mut state = self.state();
        loop {
            let child = state.find(task_id)?;
            if child.has_ended() || started.elapsed() >= timeout {
                child.delivered |= child.has_ended();
                return Ok(child.clone());
            }
            self.parent.stop.check()?;
            state = self.sleep(state);
        }
    }

    /// Asks a child to stop, and says whether it was running. It ends a moment later.
    pub fn cancel(&self, task_id: &str) -> bool {
        self.state().running.get(task_id).inspect(|stop| stop.stop()).is_some()
    }

    /// Asks every child to stop, and says whether any was running.
    pub fn cancel_all(&self) -> bool {
        let state = self.state();
        state.running.values().for_each(StopFlag::stop);
        !state.running.is_empty()
    }

    /// Cancels every child and waits for them, so that none is cut off when the program ends.
    pub fn shut_down(&self) {
        self.cancel_all();
        let mut state = self.state();
        while !state.running.is_empty() {
            state = self.sleep(state);
        }
    }

    /// A panic elsewhere cannot leave this state half changed, so a poisoned lock is still good.
    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets go of the lock until a child ends, or until it is time to look at the stop flag again.
    pub(crate) fn sleep<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let woken = self.ended.wait_timeout(state, Duration::from_millis(50));
        woken.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Skips the ids that are in use, and those whose folders an earlier conversation left behind.
    fn make_folder(&self, state: &mut State, files: &[String]) -> Result<(String, Jail)> {
        let workspace = &self.parent.workspace;
        for name in files {
            if !workspace.resolve(name)?.is_file() {
                return Err(format!("{name:?} is not a file. Leave it out of `files`").into());
            }
        }
        let mut number = state.children.len();
        let (task_id, folder) = loop {
            number += 1;
            let task_id = format!("sub-{number}");
            let path = workspace.resolve(&format!("subagents/{task_id}"))?;
            if !path.exists() && state.find(&task_id).is_err() {
                break (task_id, Jail::new(&path)?);
            }
        };
        for name in files {
            let copy = folder.resolve(name)?;
            fs::create_dir_all(copy.parent().unwrap_or(&folder.root))?;
            fs::copy(workspace.resolve(name)?, copy)?;
        }
        Ok((task_id, folder))
    }
}
