//! Reading a `.env` file, which may belong to another program.

use crate::{Config, Result, files};
use std::env::var_os;
use std::path::{Path, PathBuf};

/// One setting: its name, and the rest of its line. A quoted value may have many lines.
const ENTRY: &str = r#"(?mx) ^ [\ \t]* (?:export\ +)? (?<name> [A-Za-z_][A-Za-z0-9_.]* )
    (?: \ *=\ * (?: '[^']*' | "(?:\\.|[^"\\])*" ) )? .*"#;

/// The settings in a file. A missing file has none.
pub fn read(path: &Path) -> Result<Config> {
    let mut config = Config::default();
    if !path.is_file() {
        return Ok(config);
    }
    let file = path.display();
    let text = files::read_text(path, 1_000_000);
    let text = text.map_err(|error| format!("cannot read {file}: {error}"))?;

    // Each entry is parsed apart, so that one bad line cannot hide the later ones.
    let mut earlier = String::new();
    let mut place = "the first setting".to_string();
    for entry in regex::Regex::new(ENTRY)?.captures_iter(&text.replace('\r', "\n")) {
        let name = &entry["name"];
        if let Some(value) = parse(&entry[0], &earlier, is_ours(name)) {
            config.set(name, &value);
            earlier += &format!("{}\n", &entry[0]);
        } else if is_ours(name) {
            // Never quote the line, because it may hold the key.
            let advice = "Write NAME=value, in single quotes if it has spaces, \\, $ or JSON";
            return Err(format!("{file}: {name}, {place}, is bad. {advice}").into());
        }
        place = format!("the setting after {name}");
    }
    Ok(config)
}

/// The value of one entry. `$NAME` in it refers to the `earlier` entries.
fn parse(entry: &str, earlier: &str, ours: bool) -> Option<String> {
    let earlier = if entry.contains('$') { earlier } else { "" };
    let text = format!("{earlier}{entry}\n");
    let (_name, value) = dotenvy::from_read_iter(text.as_bytes()).last()?.ok()?;

    // dotenvy reads the `\n` in `D:\new` as a line break, which none of our settings wants.
    let gained_a_line = value.matches('\n').count() > entry.matches('\n').count();
    if ours && gained_a_line { None } else { Some(value) }
}

/// Whether this is one of our settings. `.env.example` names them all.
pub fn is_ours(name: &str) -> bool {
    let mut words = include_str!("../../.env.example").split([' ', '\n', '\r', '#', '=', ',']);
    name.contains('_') && words.any(|word| word.eq_ignore_ascii_case(name))
}

/// The user's own `.env`, if there is one.
pub fn users_file() -> Option<PathBuf> {
    let variable = if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" };
    let folder = match var_os(variable) {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => PathBuf::from(var_os("HOME")?).join(".config"),
    };
    let path = folder.join("miniagent").join(".env");
    path.is_file().then_some(path)
}
