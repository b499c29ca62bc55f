//! The idea: start another agent on a thread, under the parent's rules, and wait for its answer.

use crate::child::{Child, Phase, Progress, Watch};
use crate::{folder::Place, reporter::Reporter, state::Shared};
use lesson_budgets::Budget;
use lesson_common::StopFlag;
use lesson_jail::{Approval, Subagent};
use miniagent::{Agent, Jail, Outcome, Result};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

/// Each child is a thread and a stream of model calls, and a confused parent would start dozens.
pub const MAX_RUNNING: usize = 4;

const CHILD_PROMPT: &str = "\n\nYou are a subagent, and nobody can answer your questions. Your \
    last message is all that is passed on: put the whole result in it, in under 1,000 words, and \
    name your files.";

/// The parent's rules, which apply to its children too. Otherwise it could avoid them by `spawn`.
#[derive(Clone)]
pub struct Inheritance {
    /// Every child works somewhere inside this folder.
    pub workspace: Jail,
    pub stop: StopFlag,
    pub approval: Approval,
    pub budget: Budget,
}

type Build = dyn Fn(&Jail, &StopFlag) -> Result<Agent> + Send + Sync;

/// One parent's children. Clones share the same children.
#[derive(Clone)]
pub struct Subagents {
    /// Set this before `attach` if the workspace is the user's own project. A child that is given
    /// no `folder` then works in the whole workspace, and not in a new folder of ours.
    pub in_project: bool,
    pub(crate) parent: Inheritance,
    build: Arc<Build>,
    watch: Arc<Watch>,
    pub(crate) shared: Arc<Shared>,
}

impl Subagents {
    /// `build` makes a child's model and tools, for the folder and the flag that it is given. The
    /// inherited rules are added later. `watch` hears the news, and its `Err` ends that child.
    pub fn new(
        parent: Inheritance,
        build: impl Fn(&Jail, &StopFlag) -> Result<Agent> + Send + Sync + 'static,
        watch: impl Fn(&Child, Progress) -> Result<()> + Send + Sync + 'static,
    ) -> Subagents {
        let (build, watch) = (Arc::new(build), Arc::new(watch));
        Subagents { in_project: false, parent, build, watch, shared: Arc::default() }
    }

    /// Starts a child and returns at once.
    pub fn start(&self, task: &str, label: &str, place: Place) -> Result<Child> {
        self.parent.stop.check()?;

        // One lock covers the count and the push, so two calls cannot both take the last place.
        let mut state = self.shared.lock();
        if state.running.len() >= MAX_RUNNING {
            let advice = "Call subagent_wait first";
            return Err(format!("{MAX_RUNNING} subagents are running already. {advice}").into());
        }
        let mut child = Child::new(state.next_id(&self.parent.workspace), task, label);
        let folder = place.prepare(&self.parent.workspace, &mut child)?;
        let stop = self.parent.stop.child();
        state.running.insert(child.task_id.clone(), stop.clone());
        state.children.push(child.clone());
        drop(state);

        if let Err(error) = self.start_thread(child.clone(), folder, stop) {
            self.finish(&child.task_id, Outcome::from_error(error), false);
        }
        Ok(child)
    }

    /// However the child ends, even in a panic, its thread calls `finish`.
    fn start_thread(&self, child: Child, folder: Jail, stop: StopFlag) -> Result<()> {
        (self.watch)(&child, Progress::Spawned)?;

        let subagents = self.clone();
        thread::Builder::new().spawn(move || {
            let run = AssertUnwindSafe(|| subagents.run(&child, &folder, &stop));
            let outcome = match catch_unwind(run) {
                Ok(Ok(outcome)) => outcome,
                Ok(Err(error)) => Outcome::from_error(error),
                Err(_) => Outcome::Failed("the subagent crashed".to_string()),
            };
            subagents.finish(&child.task_id, outcome, stop.is_stopped());
        })?;
        Ok(())
    }

    /// A child is an ordinary agent with an empty memory. It has no `spawn`, so no children.
    fn run(&self, child: &Child, folder: &Jail, stop: &StopFlag) -> Result<Outcome> {
        let mut agent = (self.build)(folder, stop)?;
        agent.system_prompt += CHILD_PROMPT;

        let approval = self.parent.approval.for_subagent(Subagent {
            task_id: child.task_id.clone(),
            label: child.label.clone(),
            folder: folder.clone(),
            stop: stop.clone(),
        });
        approval.recheck_in(&mut agent);
        self.parent.budget.attach(&mut agent);
        stop.attach(&mut agent);
        agent.hooks.push(Box::new(Reporter {
            task_id: child.task_id.clone(),
            shared: self.shared.clone(),
            watch: self.watch.clone(),
            approval,
            stop: stop.clone(),
            parent_stop: self.parent.stop.clone(),
        }));

        let child = self.shared.update(&child.task_id, |child| child.phase = Phase::Running)?;
        (self.watch)(&child, Progress::Running)?;
        Ok(agent.run(&child.task))
    }

    /// Records the ending, frees the child's place, and wakes the parent.
    fn finish(&self, task_id: &str, outcome: Outcome, was_cancelled: bool) {
        let Ok(mut child) = self.shared.lock().find(task_id).cloned() else { return };
        child.end(outcome, was_cancelled);

        // The watcher hears first, so it can store the result before the parent can take it.
        // Its errors are ignored here, because the child has already ended.
        let _ = (self.watch)(&child, Progress::Ended);
        self.shared.lock().mark_ended(&child);
        self.shared.ended.notify_all();
        let _ = (self.watch)(&child, Progress::Ready);
    }

    /// Returns the child once it has ended or `timeout` has passed. An ending counts as delivered.
    pub fn wait(&self, task_id: &str, timeout: Duration) -> Result<Child> {
        let started = Instant::now();
        let mut state = self.shared.lock();
        loop {
            let child = state.find(task_id)?;
            if child.has_ended() {
                child.delivered = true;
                return Ok(child.clone());
            }
            if started.elapsed() >= timeout {
                return Ok(child.clone());
            }

            self.parent.stop.check()?;
            state = self.shared.sleep(state);
        }
    }
}
