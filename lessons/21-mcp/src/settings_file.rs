//! The `mcpServers` file, in the forms that people and other clients write. Fields that belong to
//! other clients are ignored.

use crate::ServerSettings;
use miniagent::{Config, Jail, Result, Value, files::read_text};
use serde_json::Map;
use std::{collections::BTreeMap, path::Path, time::Duration};
use ureq::http::{HeaderName, HeaderValue, Uri};

/// The servers in MCP_CONFIG, and a warning for each entry that cannot be used. The file is a list
/// of programs to run, so there is no default: one that came with a download must not run itself.
pub fn read_settings(config: &Config) -> Result<(Vec<ServerSettings>, Vec<String>)> {
    let mut servers = Vec::new();
    let mut warnings = Vec::new();
    let Some(path) = config.get("MCP_CONFIG") else { return Ok((servers, warnings)) };
    let timeout = Duration::from_secs(config.positive("MCP_CALL_TIMEOUT", "60")?.into());
    let show_wire = config.choice("MCP_SHOW_WIRE", &["false", "true"])? == "true";
    let entries =
        read_entries(path, config).map_err(|error| format!("MCP_CONFIG, {path}: {error}"))?;

    for (name, entry) in entries {
        match parse(&name, &entry, config) {
            Ok(Some(server)) => servers.push(ServerSettings { timeout, show_wire, ..server }),
            Ok(None) => {}
            Err(error) => warnings.push(format!("MCP server {name} is left out: {error}")),
        }
    }
    Ok((servers, warnings))
}

fn read_entries(path: &str, config: &Config) -> Result<Map<String, Value>> {
    let text = read_text(Path::new(path), 10_000_000)?;
    if model_can_edit(&Path::new(path).canonicalize()?, config.jail()?) {
        return Err("the model can edit it, and so choose what is run. Name it mcp.json".into());
    }

    let advice = "JSON allows no comments or trailing commas, and a backslash is written twice";
    let file: Value = serde_json::from_str(&text).map_err(|error| format!("{error}. {advice}"))?;
    // Some editors call the list `servers`.
    let list = field(&file, "mcpServers").as_object().or(field(&file, "servers").as_object());
    Ok(list.ok_or(r#"it needs {"mcpServers": {"NAME": {"command": "PROGRAM"}}}"#)?.clone())
}

fn model_can_edit(path: &Path, mut jail: Jail) -> bool {
    // Lesson 15's tools open some dot-folders, such as .github, but no dot-file of JSON.
    jail.is_open_dot_file = |name| !name.ends_with(".json");
    path.starts_with(&jail.root) && !jail.is_closed(path)
}

/// `None` is a server that the user has switched off.
fn parse(name: &str, entry: &Value, config: &Config) -> Result<Option<ServerSettings>> {
    if switch(entry, "disabled")? == Some(true) || switch(entry, "enabled")? == Some(false) {
        return Ok(None);
    }

    let mut server = match optional_text(entry, "command", config)? {
        Some(command) => program(name, &command, entry, config)?,
        None => remote(name, entry, config)?,
    };
    server.trusted = switch(entry, "trusted")? == Some(true);
    Ok(Some(server))
}

fn program(name: &str, command: &str, entry: &Value, config: &Config) -> Result<ServerSettings> {
    let mut server = ServerSettings::new(name, command, &[]);
    match field(entry, "args") {
        Value::Null => {}
        Value::Array(args) => {
            for arg in args {
                server.args.push(text(arg, "args", config)?);
            }
        }
        _ => return Err(r#"`args` must be a list, such as ["--port", "80"]"#.into()),
    }
    server.env = table(entry, "env", config)?;
    server.cwd = optional_text(entry, "cwd", config)?.map(Into::into);
    Ok(server)
}

/// No error here quotes a value, since an address or a header can hold a key.
fn remote(name: &str, entry: &Value, config: &Config) -> Result<ServerSettings> {
    let mut url = None;
    for key in ["url", "serverUrl", "httpUrl"] {
        url = url.or(optional_text(entry, key, config)?);
    }
    let url = url.ok_or("it needs a `command` or a `url`")?;

    let address: Uri = url.parse().unwrap_or_default();
    if !matches!(address.scheme_str(), Some("http" | "https")) {
        return Err("`url` must be an address that starts with http:// or https://".into());
    }
    if field(entry, "type") == "sse" {
        return Err("the old `sse` type is not supported. Use the server's /mcp address".into());
    }

    let mut server = ServerSettings::http(name, &url);
    server.headers = table(entry, "headers", config)?;
    for (name, value) in &server.headers {
        if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
            return Err(format!("the header {name:?} has a character that HTTP forbids").into());
        }
    }
    Ok(server)
}

/// A field in any letter case, or null.
fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let Some(fields) = object.as_object() else { return &Value::Null };
    for (key, value) in fields {
        if key.trim().eq_ignore_ascii_case(name) {
            return value;
        }
    }
    &Value::Null
}

fn switch(entry: &Value, name: &str) -> Result<Option<bool>> {
    match field(entry, name).to_string().trim_matches('"').to_lowercase().as_str() {
        "null" => Ok(None),
        "true" => Ok(Some(true)),
        "false" => Ok(Some(false)),
        _ => Err(format!("`{name}` must be true or false").into()),
    }
}

fn table(entry: &Value, name: &str, config: &Config) -> Result<BTreeMap<String, String>> {
    let mut table = BTreeMap::new();
    match field(entry, name) {
        Value::Null => {}
        Value::Object(fields) => {
            for (key, value) in fields {
                table.insert(key.clone(), text(value, key, config)?);
            }
        }
        _ => return Err(format!(r#"`{name}` must look like {{"NAME": "value"}}"#).into()),
    }
    Ok(table)
}

fn optional_text(entry: &Value, name: &str, config: &Config) -> Result<Option<String>> {
    let value = field(entry, name);
    if value.is_null() || value == "" {
        return Ok(None);
    }
    Ok(Some(text(value, name, config)?.trim().to_string()))
}

/// The value as text, with each `${…}` filled in. So keys can stay in `.env`.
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
        filled += before;
        filled += &variable(inside, place, config)?;
        rest = after;
    }
    Ok(filled + rest)
}

/// The value of `${workspaceFolder}`, `${NAME}`, `${env:NAME}` or `${NAME:-default}`.
fn variable(inside: &str, place: &str, config: &Config) -> Result<String> {
    if inside.eq_ignore_ascii_case("workspaceFolder") {
        return Ok(config.jail()?.root.display().to_string());
    }

    let inside = inside.trim_start_matches("env:");
    let (name, default) = match inside.split_once(":-") {
        Some((name, default)) => (name, Some(default)),
        None => (inside, None),
    };
    match config.get(&name.to_uppercase()).or(default) {
        Some(value) => Ok(value.to_string()),
        None => Err(format!("`{place}` uses ${{{name}}}, which is not set").into()),
    }
}
