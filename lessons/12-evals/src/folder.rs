//! The run folder, which keeps all that is needed to explain a score or to measure it again.

use crate::{Attempt, Dataset};
use lesson_tracing::Secrets;
use miniagent::{Config, Result, Value, files, json};
use std::{fs, path::Path};

/// The settings that can change a score. They are listed by name, so no secret can slip in.
const SETTINGS: &str = "LLM_MODE LLM_LOCAL_URL LLM_REMOTE_URL LLM_MODEL LLM_THINK_MODE \
    LLM_EXTRA_BODY LLM_TIMEOUT MAX_STEPS USE_PLANNER SEARCH_URL SHELL_SANDBOX WEB_SCOPE \
    MCP_CONFIG CONTEXT_TOKENS";

/// Makes the folder, and records what is about to be measured. `settings` says who takes part.
pub(crate) fn create(
    folder: &Path,
    dataset: &Dataset,
    mut settings: Value,
    config: &Config,
) -> Result<()> {
    // `create_dir` fails if the folder is there, so an earlier run is never overwritten.
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    fs::create_dir(folder).map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    dataset.save(&folder.join("dataset"))?;

    settings["cases"] = dataset.cases().iter().map(|case| case.id.clone()).collect();
    for name in SETTINGS.split_whitespace() {
        settings[name] = json!(config.get(name));
    }
    save(&folder.join("settings.json"), &mut settings, config)
}

/// Writes `result.json`, and returns the attempt as it was written: with the keys hidden.
pub(crate) fn save_attempt(attempt: Attempt, folder: &Path, config: &Config) -> Result<Attempt> {
    let mut result = json!(attempt);
    save(&folder.join("result.json"), &mut result, config)?;
    Ok(serde_json::from_value(result)?)
}

fn save(path: &Path, value: &mut Value, config: &Config) -> Result<()> {
    Secrets::of(config).hide_in(value);
    files::replace(path, &format!("{value:#}\n"))
}
