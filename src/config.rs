//! The settings, and the agent that they describe. `.env.example` explains each one.

use crate::tools::{calculator::Calculator, file_io::FileIo, search::Search};
use crate::{Agent, Jail, Memory, Model, Result, console::show, files::read_text};
use std::{collections::HashMap, num::NonZeroU32, path::Path, sync::Arc};

/// The wiring: three tools and the saved conversation. The binary and the lessons all start here.
/// It prints nothing as it works until you add the [`crate::console::Console`] hook.
pub fn standard_agent(config: &Config, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = Agent::new(model);
    agent.max_steps = config.positive("MAX_STEPS", "10")? as usize;
    agent.use_planner = config.choice("USE_PLANNER", &["false", "true"])? == "true";
    agent.tools.add(Calculator);
    agent.tools.add(Search(config.url("SEARCH_URL", "https://html.duckduckgo.com/html/")?));
    agent.tools.add(FileIo(config.jail()?));
    // This is the one setting where empty differs from unset: it means "save nothing".
    let path = config.0.get("MEMORY_PATH").map_or("memory.json", String::as_str);
    if !path.is_empty() {
        let warn = |error| show("Warning", &format!("not saving to {path}: {error}"));
        agent.memory = Memory::open(Path::new(path)).map_err(warn).unwrap_or_default();
    }
    Ok(agent)
}

/// Names and values. Each part reads the ones that it needs, and so can a lesson.
/// There is no `Debug`, so the key cannot be printed by accident.
#[derive(Clone, Default)]
pub struct Config(HashMap<String, String>);

impl Config {
    /// Reads `.env` in the current folder and then the environment, which therefore wins.
    pub fn load() -> Result<Config> {
        let file = Path::new(".env");
        let text = if file.is_file() { read_text(file, 1_000_000) } else { Ok(String::new()) };
        let text = text.map_err(|error| format!("cannot read .env: {error}"))?.replace('\r', "\n");
        let mut config = Config::default();
        let mut place = "the first setting".to_string();
        for entry in dotenvy::from_read_iter(text.as_bytes()) {
            // dotenvy's own error quotes the line, and the line may hold the key.
            let advice = "Write NAME=value, in single quotes if it has spaces, \\, $ or JSON";
            let (name, value) = entry.map_err(|_| format!(".env: {place} is bad. {advice}"))?;
            place = format!("the setting after {name}");
            config.set(&name, &value);
        }
        for (name, value) in std::env::vars_os() {
            config.set(&name.to_string_lossy(), &value.to_string_lossy());
        }
        Ok(config)
    }

    /// Letter case in a name, and spaces around a value, do not matter.
    pub fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.to_uppercase(), value.trim().to_string());
    }

    /// An empty value counts as not set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// One of `options`, in any letter case. The first is the default.
    pub fn choice(&self, name: &str, options: &[&'static str]) -> Result<&'static str> {
        let value = self.get(name).unwrap_or(options[0]);
        let found = options.iter().find(|option| option.eq_ignore_ascii_case(value));
        Ok(found.ok_or(format!("{name} is {value:?}. Set it to one of {options:?}"))?)
    }

    /// A whole number above zero.
    pub fn positive(&self, name: &str, default: &str) -> Result<u32> {
        let number = self.get(name).unwrap_or(default).parse().map(NonZeroU32::get);
        Ok(number.map_err(|_| format!("set {name} to a whole number above 0"))?)
    }

    /// An http or https address.
    pub fn url(&self, name: &str, default: &str) -> Result<String> {
        let url: ureq::http::Uri = self.get(name).unwrap_or(default).parse().unwrap_or_default();
        let web = matches!(url.scheme_str(), Some("http" | "https")).then(|| url.to_string());
        Ok(web.ok_or(format!("set {name} to an address that starts with http:// or https://"))?)
    }

    /// The workspace, for every tool that touches a path.
    pub fn jail(&self) -> Result<Jail> {
        let jail = Jail::new(Path::new(self.get("FILE_BASE_DIR").unwrap_or(".")));
        Ok(jail.map_err(|error| format!("set FILE_BASE_DIR to a folder: {error}"))?)
    }
}
