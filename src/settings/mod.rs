//! The settings: names and values, and the checks on them.

pub mod dotenv;

use crate::{Jail, Result, files};
use std::{collections::HashMap, path::Path};

/// Each part reads the settings that it needs, and so can a lesson.
/// There is no `Debug`, so the key cannot be printed by accident.
#[derive(Clone, Default)]
pub struct Config(HashMap<String, String>);

impl Config {
    /// Reads the user's own `.env`, then the current folder's, and then the
    /// environment. A later value wins.
    pub fn load() -> Result<Config> {
        let folder = dotenv::read(Path::new(".env"))?;

        // The user's key belongs to the user's server. A folder that names a model
        // or a server of its own gets none of the user's file.
        let names = ["LLM_MODEL", "LLM_LOCAL_URL", "LLM_REMOTE_URL"];
        let mut config = Config::default();
        if !names.iter().any(|name| folder.get(name).is_some()) {
            config = dotenv::read(&dotenv::users_file())?;
        }

        config.0.extend(folder.0.clone());
        let mut config = config.with_environment();
        dotenv::limit_unknown_servers(&folder, &mut config)?;
        Ok(config)
    }

    /// Reads only this file, if it exists, and then the environment.
    pub fn load_from(path: &Path) -> Result<Config> {
        Ok(dotenv::read(path)?.with_environment())
    }

    /// Adds every environment variable, in place of a value from a file.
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

    /// The one setting for which empty differs from not set: it means "save nothing".
    pub fn memory_path(&self) -> Option<&Path> {
        let path = self.0.get("MEMORY_PATH").map_or("memory.json", String::as_str);
        if path.is_empty() { None } else { Some(Path::new(path)) }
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
        // A text that is no address becomes an empty one, which has no scheme.
        let url: ureq::http::Uri = self.get(name).unwrap_or(default).parse().unwrap_or_default();
        match url.scheme_str() {
            Some("http" | "https") => Ok(url.to_string()),
            _ => Err(format!("set {name} to an address with http:// or https://").into()),
        }
    }

    /// How many tokens the model can hold at once: what it reads, and what it writes.
    pub fn context_tokens(&self) -> Result<u32> {
        self.positive("CONTEXT_TOKENS", "16384")
    }

    /// The workspace, for every tool that touches a path.
    pub fn jail(&self) -> Result<Jail> {
        let jail = Jail::new(Path::new(self.get("FILE_BASE_DIR").unwrap_or(".")));
        let mut jail = jail.map_err(|error| format!("set FILE_BASE_DIR to a folder: {error}"))?;

        // A model that could change its own memory could lose it, or plant orders in it.
        jail.memory_file = self.memory_path().map(files::real_path);
        Ok(jail)
    }
}
