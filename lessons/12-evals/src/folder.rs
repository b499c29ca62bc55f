//! The run folder, which keeps all that is needed to explain a score or to measure it again.

use crate::{Attempt, Eval, case::inside};
use lesson_tracing::Secrets;
use miniagent::{Config, Result, Value, files, json};
use std::{fs, path::Path, path::PathBuf};

/// The settings that can change a score. They are listed by name, so no secret can slip in.
const SETTINGS: &str = "LLM_MODE LLM_LOCAL_URL LLM_REMOTE_URL LLM_MODEL LLM_THINK_MODE \
    LLM_EXTRA_BODY LLM_TIMEOUT MAX_STEPS USE_PLANNER SEARCH_URL SHELL_SANDBOX WEB_SCOPE \
    MCP_CONFIG CONTEXT_TOKENS";

impl Eval {
    /// The first of `run-1`, `run-2`… that is not yet in `parent`.
    pub fn next_folder(parent: &Path) -> PathBuf {
        let mut number = 1;
        while parent.join(format!("run-{number}")).exists() {
            number += 1;
        }
        parent.join(format!("run-{number}"))
    }
}

/// Makes the folder, and records what is about to be measured.
pub(crate) fn create(eval: &Eval, folder: &Path) -> Result<()> {
    let mut names = Vec::new();
    for contender in &eval.contenders {
        let name = &contender.name;
        if names.contains(name) || inside(name).is_err() {
            return Err(format!("{name:?}: give each contender a plain name of its own").into());
        }
        names.push(name.clone());
    }
    if names.is_empty() || eval.repeats == 0 {
        return Err("there is nothing to run: no contender, or no repeats".into());
    }

    // `create_dir` fails if the folder is there, so an earlier run is never overwritten.
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    fs::create_dir(folder).map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
    eval.dataset.save(&folder.join("dataset"))?;

    let ids: Vec<&String> = eval.dataset.cases().iter().map(|case| &case.id).collect();
    let judge = eval.judge.as_ref().map(|judge| &judge.name);
    let mut settings =
        json!({"contenders": names, "repeats": eval.repeats, "cases": ids, "judge": judge});
    for name in SETTINGS.split_whitespace() {
        settings[name] = json!(eval.config.get(name));
    }
    save(&folder.join("settings.json"), &mut settings, &eval.config)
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
