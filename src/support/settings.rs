//! The settings: names and values, and the checks on them.

use crate::support::{dotenv, printing::show};
use crate::{Jail, Result};
use std::collections::HashMap;
use std::path::Path;

/// Each part reads the settings that it needs, and so can a lesson.
/// There is no `Debug`, so the key cannot be printed by accident.
#[derive(Clone, Default)]
pub struct Config(HashMap<String, String>);

impl Config {
    /// Reads one `.env` file and then the environment, which therefore wins.
    ///
    /// The file is the current folder's if that names a model or a server, and
    /// otherwise the user's own. The two are never mixed, or a cloned repository
    /// could send the user's key to a server of its choice.
    pub fn load() -> Result<Config> {
        let mut settings = dotenv::read(Path::new(".env"))?;
        let chooses = ["LLM_MODEL", "LLM_LOCAL_URL", "LLM_REMOTE_URL"];

        if !chooses.iter().any(|name| settings.get(name).is_some())
            && let Some(path) = dotenv::users_file()
        {
            if settings.0.keys().any(|name| dotenv::is_ours(name)) {
                show("Note", &format!(".env names no model, so {} is used", path.display()));
            }
            settings = dotenv::read(&path)?;
        }
        Ok(settings.with_environment())
    }

    /// Reads this file, if it exists, and then the environment.
    pub fn load_from(path: &Path) -> Result<Config> {
        Ok(dotenv::read(path)?.with_environment())
    }

    fn with_environment(mut self) -> Config {
        for (name, value) in std::env::vars_os() {
            self.set(&name.to_string_lossy(), &value.to_string_lossy());
        }
        self
    }

    /// Letter case in a name, and spaces around a value, do not matter.
    pub fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_uppercase(), value.trim().to_string());
    }

    /// An empty value counts as not set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The one setting for which empty differs from not set.
    pub(crate) fn memory_path(&self) -> &str {
        self.0.get("MEMORY_PATH").map_or("memory.json", String::as_str)
    }

    /// One of `options`, in any letter case. The first is the default.
    pub fn choice(&self, name: &str, options: &[&'static str]) -> Result<&'static str> {
        let value = self.get(name).unwrap_or(options[0]);
        match options.iter().find(|option| option.eq_ignore_ascii_case(value)) {
            Some(option) => Ok(option),
            None => Err(format!("{name} is {value:?}. Set it to one of {options:?}").into()),
        }
    }

    /// A whole number above zero.
    pub fn positive(&self, name: &str, default: &str) -> Result<u32> {
        match self.get(name).unwrap_or(default).parse() {
            Ok(number) if number > 0 => Ok(number),
            _ => Err(format!("set {name} to a whole number above 0").into()),
        }
    }

    /// An http or https address.
    pub fn url(&self, name: &str, default: &str) -> Result<String> {
        let url: ureq::http::Uri = self.get(name).unwrap_or(default).parse().unwrap_or_default();
        match url.scheme_str() {
            Some("http" | "https") => Ok(url.to_string()),
            _ => {
                Err(format!("set {name} to an address that starts with http:// or https://").into())
            }
        }
    }

    /// The workspace, for every tool that touches a path.
    pub fn jail(&self) -> Result<Jail> {
        let folder = Path::new(self.get("FILE_BASE_DIR").unwrap_or("."));
        Jail::new(folder).map_err(|error| format!("set FILE_BASE_DIR to a folder: {error}").into())
    }
}
