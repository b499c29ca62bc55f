//! The `mcpServers` file, in the forms that people and other clients write. Fields that belong to
//! other clients are ignored.

use crate::ServerSettings;
use miniagent::{Config, Jail, Result, Value, files::read_text};
use serde::de::DeserializeOwned;
use serde_json::{Map, from_value};
use std::{path::Path, time::Duration};
use ureq::http::{HeaderName, HeaderValue, Uri};

const TABLE: &str = r#"look like {"NAME": "value"}"#;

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
    let entry = Entry { fields: entry, config };
    if entry.switch("disabled")? == Some(true) || entry.switch("enabled")? == Some(false) {
        return Ok(None);
    }

    let mut server = ServerSettings::new(name, &entry.text("command")?.unwrap_or_default(), &[]);
    server.trusted = entry.switch("trusted")? == Some(true);
    if server.command.is_empty() {
        server.url = Some(address(&entry)?);
        server.headers = entry.read("headers", TABLE)?;
    } else {
        server.args = entry.read("args", r#"be a list, such as ["--port", "80"]"#)?;
        server.env = entry.read("env", TABLE)?;
        server.cwd = entry.text("cwd")?.map(Into::into);
    }

    for (name, value) in &server.headers {
        if HeaderName::try_from(name).is_err() || HeaderValue::try_from(value).is_err() {
            return Err(format!("the header {name:?} has a character that HTTP forbids").into());
        }
    }
    Ok(Some(server))
}

fn address(entry: &Entry) -> Result<String> {
    let url = entry.text("url")?.or(entry.text("serverUrl")?).or(entry.text("httpUrl")?);
    let url = url.ok_or("it needs a `command` or a `url`")?;
    if !matches!(url.parse::<Uri>().unwrap_or_default().scheme_str(), Some("http" | "https")) {
        return Err("`url` must be an address that starts with http:// or https://".into());
    }
    if field(entry.fields, "type") == "sse" {
        return Err("the old `sse` type is not supported. Use the server's /mcp address".into());
    }
    Ok(url)
}

/// A field in any letter case, or null.
fn field<'a>(object: &'a Value, name: &str) -> &'a Value {
    let mut fields = object.as_object().into_iter().flatten();
    let found = fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name));
    found.map_or(&Value::Null, |(_, value)| value)
}

/// One server in the file. No error here quotes a value, since a value can hold a key.
struct Entry<'a> {
    fields: &'a Value,
    config: &'a Config,
}

impl Entry<'_> {
    /// A field as the type that the caller wants. One that is left out is empty.
    fn read<T: DeserializeOwned + Default>(&self, name: &str, shape: &str) -> Result<T> {
        let mut value = field(self.fields, name).clone();
        fill(&mut value, self.config).map_err(|problem| format!("`{name}` {problem}"))?;
        let read: Option<T> = from_value(value).map_err(|_| format!("`{name}` must {shape}"))?;
        Ok(read.unwrap_or_default())
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        let text: String = self.read(name, "hold text")?;
        Ok(Some(text.trim().to_string()).filter(|text| !text.is_empty()))
    }

    fn switch(&self, name: &str) -> Result<Option<bool>> {
        let answer = self.text(name)?.map(|text| text.to_lowercase().parse());
        Ok(answer.transpose().map_err(|_| format!("`{name}` must be true or false"))?)
    }
}

/// Makes text of every number and switch, and fills in each `${…}`. So keys can stay in `.env`.
fn fill(value: &mut Value, config: &Config) -> Result<()> {
    match value {
        Value::Null => {}
        Value::Number(_) | Value::Bool(_) => *value = value.to_string().into(),
        Value::String(text) => *text = filled(text, config)?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| fill(item, config))?,
        Value::Object(fields) => fields.values_mut().try_for_each(|item| fill(item, config))?,
    }
    Ok(())
}

fn filled(mut rest: &str, config: &Config) -> Result<String> {
    let mut filled = String::new();
    while let Some((before, after)) = rest.split_once("${")
        && let Some((inside, after)) = after.split_once('}')
    {
        filled += before;
        filled += &variable(inside, config)?;
        rest = after;
    }
    Ok(filled + rest)
}

/// The value of `${workspaceFolder}`, `${NAME}`, `${env:NAME}` or `${NAME:-default}`.
fn variable(inside: &str, config: &Config) -> Result<String> {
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
        None => Err(format!("uses ${{{name}}}, which is not set").into()),
    }
}
