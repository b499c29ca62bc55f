//! The wiring: from the settings to an agent. [`Config`] holds the settings, and
//! `.env.example` explains each of them.

use crate::tools::{self, calculator::Calculator, search::Search};
use crate::{Agent, Config, Memory, Model, Result, console::show};
use std::sync::Arc;

/// The agent of the `miniagent` command, and of the lessons. To see its steps,
/// add the [`crate::console::Console`] hook.
pub fn standard_agent(config: &Config, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = bare_agent(config, model)?;

    // The only line that uses the guards. With a server that never goes wrong,
    // you could delete this line, the `guards` folder, and its line in lib.rs.
    crate::guards::attach(&mut agent, show);
    Ok(agent)
}

/// A whole agent, with its tools and its saved conversation, but with no guards.
pub fn bare_agent(config: &Config, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = Agent::new(model);

    // The default is 10. `as usize` converts one kind of number to another.
    agent.max_steps = config.positive("MAX_STEPS", "10")? as usize;

    // The setting must be one of these two words, and the first is the default.
    agent.use_planner = config.choice("USE_PLANNER", &["false", "true"])? == "true";

    agent.tools.add(Calculator);
    agent.tools.add(Search(config.url("SEARCH_URL", "https://html.duckduckgo.com/html/")?));
    tools::files::add_tools(&mut agent.tools, &config.jail()?);

    // A file that we cannot use stays as it is, and the agent saves nothing.
    if let Some(path) = config.memory_path() {
        match Memory::open(path) {
            Ok(memory) => agent.memory = memory,
            Err(error) => show("Warning", &format!("not saving to {}: {error}", path.display())),
        }
        if !agent.memory.messages.is_empty() {
            let advice = "To start again, type clear in the chat, or delete that file";
            show("Memory", &format!("continuing the conversation in {}. {advice}", path.display()));
        }
    }
    Ok(agent)
}
