//! The wiring: from the settings to an agent. `.env.example` explains each setting.

use crate::console::open_memory;
use crate::tools::{calculator::Calculator, file_io::FileIo, search::Search};
use crate::{Agent, Model, Result};
use std::sync::Arc;

pub use crate::support::settings::Config;

/// An agent with the three tools and the saved conversation. The `miniagent`
/// command and the lessons all start here. To see its steps, add the
/// [`crate::console::Console`] hook.
pub fn standard_agent(config: &Config, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = Agent::new(model);

    // The default is 10. `as usize` converts one kind of number to another.
    agent.max_steps = config.positive("MAX_STEPS", "10")? as usize;

    // The setting must be one of these two words, and the first is the default.
    let use_planner = config.choice("USE_PLANNER", &["false", "true"])?;
    agent.use_planner = use_planner == "true";

    let search_url = config.url("SEARCH_URL", "https://html.duckduckgo.com/html/")?;
    agent.tools.add(Calculator);
    agent.tools.add(Search(search_url));
    agent.tools.add(FileIo(config.jail()?));

    // An empty MEMORY_PATH means "save nothing". `open_memory` is `Memory::open`,
    // with a line for the user about what it found.
    let path = config.memory_path();
    if !path.is_empty() {
        agent.memory = open_memory(path);
    }
    Ok(agent)
}
