//! The idea: look at a shared account before each model call, and charge the account after it.

use crate::clock::{Clock, Working};
use crate::{Limits, Spent, report};
use lesson_common::tokens::{estimate_request, estimate_text, reported_usage, usage_of};
use lesson_common::{interruptible, lock};
use miniagent::{Agent, Config, Event, Hook, Model, OnText, Reply, Request, Result, Stop, Usage};
use std::sync::{Arc, Mutex};

/// Clones are the same budget. The default has no limits, and only counts.
#[derive(Clone, Default)]
pub struct Budget {
    limits: Limits,
    spent: Arc<Mutex<Spent>>,
    clock: Clock,
    watcher: Option<Arc<dyn Fn(Usage, bool) + Send + Sync>>,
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

    /// The same account. `watcher` hears of each call that is charged through this value or its
    /// clones: what the call cost, and whether that is an estimate.
    pub fn watched_by(self, watcher: impl Fn(Usage, bool) + Send + Sync + 'static) -> Budget {
        Budget { watcher: Some(Arc::new(watcher)), ..self }
    }

    /// Wraps the agent's model in [`Budgeted`], and adds a hook that keeps the clock running
    /// through the tools. A wrapper inside this one that asks twice must add up both calls' usage.
    pub fn attach(&self, agent: &mut Agent) {
        agent.model = Arc::new(Budgeted::new(agent.model.clone(), self.clone()));
        agent.hooks.push(Box::new(RunTimer { budget: self.clone(), working: None }));
    }

    pub fn spent(&self) -> Spent {
        let mut spent = *lock(&self.spent);
        spent.cost = self.limits.prices.map(|prices| prices.cost(spent.usage));
        spent.time = self.clock.elapsed();
        spent
    }

    /// Ends the run with a `Stop` if any limit has been reached.
    fn check(&self, request: &Request) -> Result<()> {
        let spent = self.spent();
        let Some(limit) = self.limits.reached_by(&spent) else { return Ok(()) };
        let text = format!("reached {limit}.\nSpent: {spent}\n{}", report::progress(request));
        Err(Stop(text.trim_end().to_string()).into())
    }

    fn charge(&self, usage: Usage, estimated: bool) {
        let mut spent = lock(&self.spent);
        spent.usage += usage;
        spent.calls += 1;
        if estimated {
            spent.estimated_calls += 1;
        }
        if let Some(watcher) = &self.watcher {
            watcher(usage, estimated);
        }
    }
}

/// A model whose every call is charged to a budget.
pub struct Budgeted {
    inner: Arc<dyn Model>,
    budget: Budget,
}

impl Model for Budgeted {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        // We look before a call and not after it: a reply that is paid for should be used.
        self.budget.check(request)?;
        let _working = self.budget.clock.start();

        let mut streamed = String::new();
        let result = self.ask_in_time(request, &mut |text| {
            streamed += text;
            on_text(text)
        });

        if let Ok(reply) = &result {
            self.budget.charge(usage_of(request, reply), reported_usage(reply).is_none());
            return result;
        }

        // A refused call is free. One that was interrupted, or that we stopped waiting for, is not.
        let too_late = self.budget.limits.out_of_time(self.budget.clock.elapsed()).is_some();
        let was_stopped = result.as_ref().is_err_and(|error| error.is::<Stop>());
        if too_late || was_stopped || !streamed.is_empty() {
            let prompt_tokens = estimate_request(request);
            let completion_tokens = estimate_text(&streamed);
            self.budget.charge(Usage { prompt_tokens, completion_tokens }, true);
        }
        if too_late {
            self.budget.check(request)?;
        }
        result
    }
}

impl Budgeted {
    pub fn new(inner: Arc<dyn Model>, budget: Budget) -> Budgeted {
        Budgeted { inner, budget }
    }

    /// One call can take minutes, so a limit on time must be able to stop waiting for it.
    fn ask_in_time(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let Budget { limits, clock, .. } = &self.budget;
        if limits.time.is_none() {
            return self.inner.chat(request, on_text);
        }

        let check_the_time = || match limits.out_of_time(clock.elapsed()) {
            Some(limit) => Err(limit.into()),
            None => Ok(()),
        };
        let inner = self.inner.clone();
        let request = request.clone();
        interruptible(check_the_time, on_text, move |on_text| inner.chat(&request, on_text))
    }
}

/// Keeps the clock running from an agent's first step to the end of its run.
struct RunTimer {
    budget: Budget,
    working: Option<Working>,
}

impl Hook for RunTimer {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Step(_) => self.working = Some(self.budget.clock.start()),
            Event::Finished(_) => self.working = None,
            _ => {}
        }
        Ok(())
    }
}
