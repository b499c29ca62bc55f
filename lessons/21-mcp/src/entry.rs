//! One server's entry in the settings file, in the forms that people and other clients write.

use crate::ServerSettings;
use miniagent::{Config, Result, Value};
use std::collections::BTreeMap;
use ureq::http::{HeaderName, HeaderValue, Uri};

/// `None` is a server that the user has switched off.
pub fn parse(name: &str, entry: &Value, config: &Config) -> Result<Option<ServerSettings>> {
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
pub fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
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
