//! An agent is a loop around a language model. The model can only write text, so when it wants
//! something done it writes a *tool call*. The loop runs the call, shows the model the result, and
//! asks again, until the model answers in plain words.
//!
//! Read the modules in this order:
//!
//! 1. [`message`], [`model`]: a chat is a list of messages, and a model adds one.
//! 2. [`tool`], [`registry`], [`executor`]: what the model may ask for, and how that is run.
//! 3. [`memory`], [`hook`]: the conversation, and ways to watch and stop a run.
//! 4. [`agent_loop`]: reason, act, observe. Then [`planner`], an optional call before it.
//! 5. [`tools`], [`jail`], [`files`]: three real tools, and what keeps them in one folder.
//! 6. [`config`], [`console`]: the settings and the terminal.
//!
//! ```
//! use miniagent::{Agent, Outcome, model::demo::DemoModel, tools::calculator::Calculator};
//!
//! let mut agent = Agent::new(std::sync::Arc::new(DemoModel)); // rules stand in for a model
//! agent.tools.add(Calculator);
//! assert_eq!(agent.run("Compute 6*7"), Outcome::Answered("6*7 = 42".into()));
//! ```

pub mod agent_loop;
pub mod config;
pub mod console;
pub mod executor;
pub mod files;
pub mod hook;
pub mod jail;
pub mod memory;
pub mod message;
pub mod model;
pub mod planner;
pub mod registry;
pub mod tool;
pub mod tools;

// The names that nearly every program needs, so that one `use miniagent::{…}` brings them in.
pub use hook::{Event, Hook, Stop};
pub use message::{Message, Role, ToolCall};
pub use model::client::Client;
pub use model::{Model, OnText, Reply, Request, Usage};
pub use serde_json::{Value, json}; // any JSON at all, and a macro for writing it
pub use {agent_loop::Agent, agent_loop::Outcome, config::Config, jail::Jail, memory::Memory};
pub use {executor::Executor, executor::Observation, registry::Registry, tool::Tool};

/// Any error at all. Nearly all of ours are sentences for a person or a model to read, so there
/// is no big enum: `?` converts into this, and so does `"a sentence".into()`.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T, E = Error> = std::result::Result<T, E>;
