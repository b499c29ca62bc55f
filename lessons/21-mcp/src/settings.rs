//! The `mcpServers` file that most MCP clients share. Fields that belong to others are ignored.

use miniagent::{Config, Result, Value, files::read_text};
use serde_json::Map;
use std::{collections::BTreeMap, path::Path, path::PathBuf, time::Duration};

/// How to run one server. There is no `Debug`, since `env` often holds a key.
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerSettings {
    pub name: String,
    pub command: String,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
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
            trusted: false,
            timeout: Duration::from_secs(60),
            probe_timeout: Duration::from_secs(3),
            show_wire: false,
        }
    }
}

/// The servers in MCP_CONFIG, and a warning for each entry that cannot be used. The file is a list
/// of programs to run, so there is no default: one that came with a download must not run itself.
pub fn read_settings(config: &Config) -> Result<(Vec<ServerSettings>, Vec<String>)> {
    let (mut servers, mut warnings) = (Vec::new(), Vec::new());
    let Some(path) = config.get("MCP_CONFIG") else { return Ok((servers, warnings)) };
    let timeout = Duration::from_secs(config.positive("MCP_CALL_TIMEOUT", "60")?.into());
    let show_wire = config.choice("MCP_SHOW_WIRE", &["false", "true"])? == "true";
    let entries = read_entries(path).map_err(|error| format!("MCP_CONFIG, {path}: {error}"))?;
    for (name, entry) in entries {
        match parse_entry(&name, &entry, config) {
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

/// `None` is a server that the user has switched off.
fn parse_entry(name: &str, entry: &Value, config: &Config) -> Result<Option<ServerSettings>> {
    if switch(entry, "disabled")? == Some(true) || switch(entry, "enabled")? == Some(false) {
        return Ok(None);
    }
    let command = field(entry, "command");
    if command.is_null() || command == "" {
        return Err("it has no `command`. This client runs programs, and cannot use a `url`".into());
    }
    let mut server = ServerSettings::new(name, text(command, "command", config)?.trim(), &[]);
    server.trusted = switch(entry, "trusted")? == Some(true);
    match field(entry, "args") {
        Value::Null => {}
        Value::Array(args) => {
            server.args =
                args.iter().map(|arg| text(arg, "args", config)).collect::<Result<_>>()?;
        }
        _ => return Err(r#"`args` must be a list, such as ["--port", "80"]"#.into()),
    }
    match field(entry, "env") {
        Value::Null => {}
        Value::Object(env) => {
            for (name, value) in env {
                server.env.insert(name.clone(), text(value, name, config)?);
            }
        }
        _ => return Err(r#"`env` must look like {"NAME": "value"}"#.into()),
    }
    let cwd = field(entry, "cwd");
    if !cwd.is_null() && cwd != "" {
        server.cwd = Some(text(cwd, "cwd", config)?.into());
    }
    Ok(Some(server))
}

/// A field in any letter case, or null.
fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let mut fields = object.as_object().into_iter().flatten();
    fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map_or(&Value::Null, |(_, v)| v)
}

fn switch(entry: &Value, name: &str) -> Result<Option<bool>> {
    match field(entry, name).to_string().trim_matches('"').to_lowercase().as_str() {
        "null" => Ok(None),
        "true" => Ok(Some(true)),
        "false" => Ok(Some(false)),
        _ => Err(format!("`{name}` must be true or false").into()),
    }
}

/// Fills in `${NAME}` and `${NAME:-default}` from the settings, so that keys can stay in `.env`.
fn text(value: &Value, place: &str, config: &Config) -> Result<String> {
    let mut rest = match value {
        Value::String(text) => text.as_str(),
        Value::Number(_) | Value::Bool(_) => return Ok(value.to_string()),
        _ => return Err(format!("`{place}` must hold text").into()),
    };
    let mut filled = String::new();
    while let Some((before, after)) = rest.split_once("${")
        && let Some((inside, after)) = after.split_once('}')
    {
        let inside = inside.trim_start_matches("env:");
        let (name, default) = match inside.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (inside, None),
        };
        let value = config.get(&name.to_uppercase()).or(default);
        filled += before;
        filled += value.ok_or(format!("`{place}` uses ${{{name}}}, which is not set"))?;
        rest = after;
    }
    Ok(filled + rest)
}

fn model_can_edit(path: &str, config: &Config) -> bool {
    let (Ok(jail), Ok(path)) = (config.jail(), Path::new(path).canonicalize()) else {
        return false;
    };
    path.strip_prefix(&jail.root).is_ok_and(|name| jail.resolve(&name.to_string_lossy()).is_ok())
}
