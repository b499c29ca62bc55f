//! A `.env` file. It may belong to another program, or come with a stranger's folder.

use crate::model::http::{host, is_loopback};
use crate::{Config, Jail, Result, files};
use std::env::var_os;
use std::path::{Path, PathBuf};

/// Compiled into the program. A name in it is one of our settings, and an https address
/// in it is a provider that we trust. So there is no second list to keep up to date.
const EXAMPLE: &str = include_str!("../../.env.example");

/// A name and the rest of its line. A value in single quotes may go on for more lines.
const SETTING: &str = r"(?m)^[ \t]*(?:export +)?(?<name>[A-Za-z0-9_]+)(?: *= *'[^']*')?(?<rest>.*)";

/// The settings in a file. A missing file has none.
pub(super) fn read(path: &Path) -> Result<Config> {
    let mut config = Config::default();
    if !path.is_file() {
        return Ok(config);
    }
    let file = path.display();
    let text = files::read_text(path, 1_000_000).map_err(|why| format!("{file}: {why}"))?;

    // Each setting is parsed alone, so that another program's bad line hides none of ours.
    for setting in regex::Regex::new(SETTING)?.captures_iter(&text.replace('\r', "\n")) {
        let name = &setting["name"];

        // Outside single quotes, dotenvy reads `ab$cd` as `ab`, and `\n` as a line break.
        let unquoted = setting["rest"].split(" #").next().unwrap_or_default();
        let is_safe = !unquoted.contains(['$', '\\']);

        // The error never quotes the line, because that may hold the key.
        let advice = "Write NAME=value, in single quotes if it has spaces, \\, $ or JSON";
        match dotenvy::from_read_iter(setting[0].trim().as_bytes()).next() {
            Some(Ok((_, value))) if is_safe => config.set(name, &value),
            _ if is_ours(name) => return Err(format!("{file}: {name} is bad. {advice}").into()),
            _ => {}
        }
    }
    Ok(config)
}

/// Whether this is one of our settings, and not another program's.
fn is_ours(name: &str) -> bool {
    let mut words = EXAMPLE.split([' ', '\n', '\r', '#', '=', ',']);
    name.contains('_') && words.any(|word| word.eq_ignore_ascii_case(name))
}

/// Where the user's own `.env` is, if there is one. The path is never relative, because
/// that would lead into the current folder, which may be a stranger's.
pub fn users_file() -> PathBuf {
    let folder = match var_os(if cfg!(windows) { "APPDATA" } else { "XDG_CONFIG_HOME" }) {
        Some(folder) if Path::new(&folder).is_absolute() => PathBuf::from(folder),
        _ => std::env::home_dir().unwrap_or(PathBuf::from("/")).join(".config"),
    };
    folder.join("miniagent").join(".env")
}

/// A server gets the key, and every file that the model reads. So a server that only
/// the `folder`'s .env names may have only that file's key, and only that folder.
pub(super) fn limit_unknown_servers(folder: &Config, config: &mut Config) -> Result<()> {
    // Only one of the two model addresses is ever used.
    let is_remote = config.choice("LLM_MODE", &["local", "remote"])? == "remote";
    let unused = if is_remote { "LLM_LOCAL_URL" } else { "LLM_REMOTE_URL" };

    for (name, url) in &folder.0 {
        let is_used = name.ends_with("_URL") && is_ours(name) && name != unused && !url.is_empty();

        // The user has chosen an address that is in the environment, and a provider is known.
        let is_listed = url.starts_with("https:") && EXAMPLE.contains(&format!("//{}/", host(url)));
        if !is_used || is_listed || is_loopback(url) || var_os(name).is_some() {
            continue;
        }
        let advice = format!("If you trust {}, set {name} in the environment too", host(url));
        let refuse = |what: &str| format!("this folder's .env would send {what}. {advice}");

        // LLM_REMOTE_URL goes with LLM_API_KEY, and TAVILY_URL with TAVILY_API_KEY.
        let key = format!("{}_API_KEY", name.split('_').next().unwrap_or_default());
        match folder.get(&key) {
            Some(own_key) => config.set(&key, own_key),
            None if config.get(&key).is_some() => return Err(refuse(&format!("your {key}")).into()),
            None => {}
        }

        // The jail already knows how to tell whether a path stays inside a folder.
        for setting in ["FILE_BASE_DIR", "MEMORY_PATH"] {
            if Jail::new(Path::new("."))?.resolve(config.get(setting).unwrap_or(".")).is_err() {
                return Err(refuse(&format!("files from outside, through {setting}")).into());
            }
        }
    }
    Ok(())
}
