//! The account: what may be spent, and what has been.

use crate::clock::{Clock, Working};
use crate::{Budgeted, Limits, progress::done_so_far};
use miniagent::{Agent, Config, Event, Hook, Message, Result, Stop, Usage};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fmt, time::Duration};

/// Clones are the same budget. The default has no limits, and only counts.
#[derive(Clone, Default)]
pub struct Budget {
    pub(crate) limits: Limits,
    spent: Arc<Mutex<Spent>>,
    pub(crate) clock: Clock,
}

/// It prints as one line for a person to read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spent {
    pub usage: Usage,
    /// `None` without prices.
    pub cost: Option<f64>,
    pub time: Duration,
    pub calls: u64,
    /// How many of the calls were charged at our guess, because the server reported no usage.
    pub estimated_calls: u64,
}

impl Budget {
    /// Refuses a limit on cost that has no prices, since it could never be reached.
    pub fn new(limits: Limits) -> Result<Budget> {
        if limits.cost.is_some() && limits.prices.is_none() {
            return Err("BUDGET_COST needs PRICE_INPUT and PRICE_OUTPUT, per million tokens".into());
        }
        Ok(Budget { limits, ..Budget::default() })
    }

    /// A budget with the limits in the settings. See [`Limits::from_config`].
    pub fn from_config(config: &Config) -> Result<Budget> {
        Budget::new(Limits::from_config(config)?)
    }

    /// Wraps the agent's model in [`Budgeted`], and adds a hook that keeps the clock running
    /// through the tools. Do this before adding a wrapper that may ask twice, so both calls count.
    pub fn attach(&self, agent: &mut Agent) {
        agent.model = Arc::new(Budgeted::new(agent.model.clone(), self.clone()));
        agent.hooks.push(Box::new(RunTimer { budget: self.clone(), working: None }));
    }

    pub fn spent(&self) -> Spent {
        let mut spent = *self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        spent.cost = self.limits.prices.map(|prices| prices.cost(spent.usage));
        spent.time = self.clock.elapsed();
        spent
    }

    pub(crate) fn reached(&self) -> Option<String> {
        let spent = self.spent();
        if let Some(limit) = self.limits.tokens.filter(|&limit| spent.tokens() >= limit) {
            return Some(format!("the limit of {limit} tokens (BUDGET_TOKENS)"));
        }
        if let Some(limit) = self.limits.cost.filter(|&limit| spent.cost >= Some(limit)) {
            return Some(format!("the cost limit of {limit} (BUDGET_COST)"));
        }
        self.out_of_time()
    }

    pub(crate) fn out_of_time(&self) -> Option<String> {
        let limit = self.limits.time.filter(|&limit| self.clock.elapsed() >= limit)?;
        Some(format!("the time limit of {} s (BUDGET_SECONDS)", limit.as_secs_f64()))
    }

    pub(crate) fn stop(&self, limit: &str, done: Option<String>) -> miniagent::Error {
        let text =
            format!("reached {limit}.\nSpent: {}\n{}", self.spent(), done.unwrap_or_default());
        Stop(text.trim_end().to_string()).into()
    }

    /// The counts come from outside, so they must not be able to overflow.
    pub(crate) fn charge(&self, usage: Usage, estimated: bool) {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        let total = &mut spent.usage;
        total.prompt_tokens = total.prompt_tokens.saturating_add(usage.prompt_tokens);
        total.completion_tokens = total.completion_tokens.saturating_add(usage.completion_tokens);
        spent.calls += 1;
        spent.estimated_calls += u64::from(estimated);
    }
}

impl Spent {
    pub fn tokens(&self) -> u64 {
        self.usage.prompt_tokens.saturating_add(self.usage.completion_tokens)
    }
}

impl fmt::Display for Spent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let about = if self.estimated_calls > 0 { "about " } else { "" };
        let calls = if self.calls == 1 { "call" } else { "calls" };
        write!(out, "{about}{} tokens in {} {calls}", self.tokens(), self.calls)?;
        if let Some(cost) = self.cost {
            write!(out, ", costing {about}{cost:.6}")?;
        }
        write!(out, ", {:.1} s", self.time.as_secs_f64())?;
        if self.estimated_calls > 0 {
            write!(out, " ({} estimated: the server reported no usage)", self.estimated_calls)?;
        }
        Ok(())
    }
}

struct RunTimer {
    budget: Budget,
    working: Option<Working>,
}

impl Hook for RunTimer {
    /// The wrapper would refuse this request too, but by then another wrapper may have rewritten
    /// it, and the calls that were made could no longer be read from it.
    fn edit(&mut self, messages: &mut Vec<Message>) -> Result<()> {
        let Some(limit) = self.budget.reached() else { return Ok(()) };
        Err(self.budget.stop(&limit, Some(done_so_far(messages))))
    }

    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Step(_) => self.working = Some(self.budget.clock.start()),
            Event::Finished(_) => self.working = None,
            _ => {}
        }
        Ok(())
    }
}
