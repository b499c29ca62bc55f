//! An agent is a loop around a language model. The model can only write text, so
//! when it wants something done it writes a *tool call*. The loop runs the call,
//! shows the model the result, and asks again, until the model answers in words.
//!
//! A *seam* is a place where you can plug in a part of your own, with no change
//! to the loop. There are four: [`Model`], [`Tool`], [`Executor`] and [`Hook`].
//!
//! Read the modules in this order:
//!
//! 1. [`message`], [`model`]: a chat is a list of messages, and a model adds one.
//! 2. [`tool`], [`registry`]: what the model may ask for.
//! 3. [`memory`]: the conversation, and the part of it that is sent.
//! 4. [`executor`]: how a call is run.
//! 5. [`agent_loop`], [`hook`]: reason, act, observe, and how to watch that.
//! 6. [`planner`]: an optional call before the loop.
//! 7. [`tools`], [`jail`], [`files`]: real tools, and their limits.
//! 8. [`settings`], [`config`], [`console`]: the wiring, and the terminal. Then `main.rs`.
//!
//! That is a whole agent. The `guards` folder adds one part for each way in which
//! real servers and models go wrong. The agent works without them.
//!
//! ```
//! use miniagent::model::demo::DemoModel;
//! use miniagent::tools::calculator::Calculator;
//! use miniagent::{Agent, Outcome};
//!
//! // A few rules stand in for a model.
//! let mut agent = Agent::new(std::sync::Arc::new(DemoModel));
//! agent.tools.add(Calculator);
//! assert_eq!(agent.run("Compute 6*7"), Outcome::Answered("6*7 = 42".into()));
//! ```

pub mod agent_loop;
pub mod config;
pub mod console;
pub mod executor;
pub mod files;
pub mod guards;
pub mod hook;
pub mod jail;
pub mod memory;
pub mod message;
pub mod model;
pub mod planner;
pub mod registry;
pub mod settings;
pub mod tool;
pub mod tools;

// Short paths for the common names: `miniagent::Agent`, and so on.
pub use agent_loop::{Agent, Outcome};
pub use executor::{Executor, Observation};
pub use hook::{Event, Hook, Stop};
pub use jail::Jail;
pub use memory::Memory;
pub use message::{Message, Role, ToolCall};
pub use model::{Model, OnText, Reply, Request, Usage, client::Client};
pub use registry::Registry;
pub use settings::Config;
pub use tool::Tool;

// A `Value` is any JSON at all, and `json!` is a way to write one.
pub use serde_json::{Value, json};

/// Any error at all. Nearly all of ours are sentences for a person or a model
/// to read. `"a sentence".into()` makes one, and `?` converts other errors.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// `Result<T>` is either `Ok` with a `T`, or `Err` with our [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
