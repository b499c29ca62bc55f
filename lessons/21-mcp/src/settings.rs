//! The `mcpServers` file that most MCP clients share. Fields that belong to others are ignored.

use crate::entry::{self, field};
use miniagent::{Config, Result, Value, files::read_text};
use serde_json::Map;
use std::{collections::BTreeMap, path::Path, path::PathBuf, time::Duration};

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

    /// A server that is already running, at `url`.
    pub fn http(name: &str, url: &str) -> ServerSettings {
        ServerSettings { url: Some(url.to_string()), ..ServerSettings::new(name, "", &[]) }
    }
}

/// The servers in MCP_CONFIG, and a warning for each entry that cannot be used. The file is a list
/// of programs to run, so there is no default: one that came with a download must not run itself.
pub fn read_settings(config: &Config) -> Result<(Vec<ServerSettings>, Vec<String>)> {
    let mut servers = Vec::new();
    let mut warnings = Vec::new();
    let Some(path) = config.get("MCP_CONFIG") else { return Ok((servers, warnings)) };
    let timeout = Duration::from_secs(config.positive("MCP_CALL_TIMEOUT", "60")?.into());
    let show_wire = config.choice("MCP_SHOW_WIRE", &["false", "true"])? == "true";
    let entries = read_entries(path).map_err(|error| format!("MCP_CONFIG, {path}: {error}"))?;

    for (name, entry) in entries {
        match entry::parse(&name, &entry, config) {
            Ok(Some(server)) => servers.push(ServerSettings { timeout, show_wire, ..server }),
            Ok(None) => {}
            Err(error) => warnings.push(format!("MCP server {name} is left out: {error}")),
        }
    }

    if model_can_edit(path, config) {
        let advice = "Move it out of the workspace, or name it .mcp.json";
        warnings.push(format!("the model can edit {path}, and so choose what is run. {advice}"));
    }
    Ok((servers, warnings))
}

fn read_entries(path: &str) -> Result<Map<String, Value>> {
    let text = read_text(Path::new(path), 10_000_000)?;
    let advice = "JSON allows no comments or trailing commas, and a backslash is written twice";
    let file: Value = serde_json::from_str(&text).map_err(|error| format!("{error}. {advice}"))?;
    // Some editors call the list `servers`.
    let list = field(&file, "mcpServers").as_object().or(field(&file, "servers").as_object());
    Ok(list.ok_or(r#"it needs {"mcpServers": {"NAME": {"command": "PROGRAM"}}}"#)?.clone())
}

fn model_can_edit(path: &str, config: &Config) -> bool {
    let (Ok(jail), Ok(path)) = (config.jail(), Path::new(path).canonicalize()) else {
        return false;
    };
    let Ok(inside) = path.strip_prefix(&jail.root) else { return false };

    // Lesson 15's tools open some dot-folders, such as .github, but never an mcp.json in one.
    let file_name = inside.file_name().unwrap_or_default().to_string_lossy();
    let in_dot_folder = jail.resolve(&inside.to_string_lossy()).is_err();
    let is_closed = file_name.starts_with('.') || (in_dot_folder && file_name == "mcp.json");
    !is_closed
}
