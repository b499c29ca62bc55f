//! A client for the Model Context Protocol (MCP). A server is another program that offers tools.
//! We connect, ask what it has, and wrap each answer as a [`miniagent::Tool`].
//!
//! Read `connection.rs` first: it matches answers to requests. Below it, `transport/` carries the
//! messages. Above it, `session.rs` speaks MCP, and `tool.rs` makes tools for the model.

mod connection;
mod schema;
mod session;
mod settings;
mod settings_file;
mod tool;
mod transport;

pub use session::Server;
pub use settings::ServerSettings;
pub use settings_file::read_settings;

use lesson_common::StopFlag;
use miniagent::{Config, Registry, Result};
use std::thread;

/// Starts the servers in the file that MCP_CONFIG names, and adds their tools. Returns a warning
/// for each server or tool that was left out: one bad server must not disable the others.
/// A server ends when the last of its tools is dropped.
pub fn add_tools(tools: &mut Registry, config: &Config, stop: &StopFlag) -> Result<Vec<String>> {
    let (servers, mut warnings) = read_settings(config)?;

    // A server can take seconds to start, so they all start at once.
    let mut starting = Vec::new();
    for settings in servers {
        let name = settings.name.clone();
        let stop = stop.clone();
        starting.push((name, thread::spawn(move || Server::start(settings, &stop))));
    }

    for (name, thread) in starting {
        let server = thread.join().unwrap_or_else(|_| Err("it could not be started".into()));
        match server.and_then(|server| server.add_tools(tools)) {
            Ok(more) => warnings.extend(more),
            Err(error) => warnings.push(format!("MCP server {name} is left out: {error}")),
        }
    }
    Ok(warnings)
}
