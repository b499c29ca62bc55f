//! The hook inside each child. It applies the approval, keeps the child's record up to date, and
//! passes the news on.

use crate::{Child, Phase, Progress, Subagents};
use lesson_common::StopFlag;
use lesson_jail::{Approval, NOBODY, kind};
use miniagent::{Agent, Event, Hook, Result, Stop, ToolCall};

pub(crate) struct Reporter {
    subagents: Subagents,
    task_id: String,
    approval: Approval,
    stop: StopFlag,
}

impl Reporter {
    /// Adds the hook, and announces that the child is now running.
    pub fn attach(
        agent: &mut Agent,
        subagents: &Subagents,
        child: &Child,
        approval: Approval,
        stop: &StopFlag,
    ) -> Result<()> {
        let reporter = Reporter {
            subagents: subagents.clone(),
            task_id: child.task_id.clone(),
            approval,
            stop: stop.clone(),
        };
        let child = reporter.update(|child| child.phase = Phase::Running)?;
        agent.hooks.push(Box::new(reporter));
        (subagents.watch)(&child, Progress::Running)
    }

    /// Changes the child under the lock, and returns a copy to use outside it.
    fn update(&self, change: impl FnOnce(&mut Child)) -> Result<Child> {
        let mut state = self.subagents.state();
        let child = state.find(&self.task_id)?;
        change(child);
        Ok(child.clone())
    }
}

impl Hook for Reporter {
    fn refuse(&mut self, call: &ToolCall, only_reads: bool) -> Result<Option<String>> {
        let verdict = self.approval.refuse(call, only_reads);
        // A child that was cancelled while it asked has not been refused.
        self.stop.check()?;

        match &verdict {
            Ok(None) => {}
            // The child's own answer may not mention a refusal, so we keep a record of it.
            Ok(Some(reason)) if reason == NOBODY => {
                self.update(|child| child.unasked.push(kind(call)))?;
            }
            Ok(Some(_)) => {
                self.update(|child| child.refused.push(kind(call)))?;
            }
            // Ctrl-C at a child's question stops the parent too, as it does at any other moment.
            Err(error) if error.is::<Stop>() => self.subagents.parent.stop.stop(),
            Err(_) => {}
        }
        verdict
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        let child = self.update(|child| match event {
            Event::Step(number) => child.steps = number,
            Event::Replied(reply) => child.usage += reply.usage.unwrap_or_default(),
            _ => {}
        })?;
        (self.subagents.watch)(&child, Progress::Event(event))
    }
}
