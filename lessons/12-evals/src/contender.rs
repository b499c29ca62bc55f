//! One way to build the agent: a strategy, a prompt, a set of tools.

use lesson_tracing::Trace;
use miniagent::{Agent, Config, Memory, Model, Result};
use std::{path::Path, sync::Arc};

type Build = dyn Fn(&Config, Arc<dyn Model>) -> Result<Agent>;

/// One of the agents that an eval compares.
pub struct Contender {
    pub(crate) name: String,
    model: Arc<dyn Model>,
    build: Box<Build>,
}

impl Contender {
    /// `build` is called for every attempt, with settings that name a fresh workspace and with
    /// `model` inside a trace. The core's `standard_agent` is such a function.
    pub fn new(
        name: &str,
        model: Arc<dyn Model>,
        build: impl Fn(&Config, Arc<dyn Model>) -> Result<Agent> + 'static,
    ) -> Contender {
        Contender { name: name.to_string(), model, build: Box::new(build) }
    }

    /// Nothing is left from the case before, or the order of the cases would change the score.
    pub(crate) fn fresh_agent(
        &self,
        config: &Config,
        workspace: &Path,
        trace: &Trace,
    ) -> Result<Agent> {
        let mut config = config.clone();
        config.set("FILE_BASE_DIR", &workspace.to_string_lossy());
        config.set("MEMORY_PATH", "");

        let model = trace.model(self.model.clone(), &self.name);
        let mut agent = (self.build)(&config, model)?;
        agent.memory = Memory::default();
        agent.hooks.push(Box::new(trace.clone()));
        Ok(agent)
    }
}
