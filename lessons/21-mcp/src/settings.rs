//! What we know about one server before it starts.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

/// How to reach one server. There is no `Debug`, since `env` and `headers` often hold a key.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerSettings {
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    /// The address of a server that speaks Streamable HTTP. With it, no program is run.
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    /// Whether to believe the server when it says that a tool only reads.
    pub trusted: bool,
    /// How long one request may take.
    pub timeout: Duration,
    /// How long to wait for `server/discover`, which some older servers never answer.
    pub probe_timeout: Duration,
    /// Whether to print every line that passes.
    pub show_wire: bool,
}

impl ServerSettings {
    pub fn new(name: &str, command: &str, args: &[&str]) -> ServerSettings {
        ServerSettings {
            name: name.to_string(),
            command: command.to_string(),
            args: args.iter().map(|arg| arg.to_string()).collect(),
            env: BTreeMap::new(),
            cwd: None,
            url: None,
            headers: BTreeMap::new(),
            trusted: false,
            timeout: Duration::from_secs(60),
            probe_timeout: Duration::from_secs(3),
            show_wire: false,
        }
    }
}
