//! What an installed program does for itself: it reads its command line, and finds the user's
//! settings and data.

use super::{FLAGS, Options};
use etcetera::{BaseStrategy, choose_base_strategy};
use miniagent::console::task::{is_task_word, read_task};
use miniagent::{Config, Result, console::print_answer};
use std::collections::HashMap;
use std::env;
use std::path::PathBuf;

/// In a lesson, the course's own machinery adds these.
const BASIC_FLAGS: [(&str, &str); 3] = [
    ("-i", "stay in the chat after the task"),
    ("--yes", "approve every call without asking"),
    ("--help", "show this"),
];

impl Options {
    /// The options of the program called `name`. It works in the current folder, and keeps its
    /// sessions in the user's data folder. Returns `None` after answering `--help`.
    pub fn from_command_line(name: &str) -> Result<Option<Options>> {
        let data = choose_base_strategy()?.data_dir().join(name);
        let (flags, words) = read_arguments()?;
        if flags.contains_key("--help") {
            print_answer(&usage(name));
            print_answer(&format!("Settings: {}", settings_file()?.display()));
            print_answer(&format!("Data: {}", data.display()));
            return Ok(None);
        }

        let task = read_task(&words, flags.contains_key("-i"))?;
        let value = |flag: &str| flags.get(flag).map(String::as_str);
        let mut options = Options::from_flags(value, task, &data)?;
        options.default_workspace = Some(env::current_dir()?);
        Ok(Some(options))
    }
}

/// The environment, and the user's own `.env`. A `.env` in the current folder is never read: it
/// belongs to that project, and it could name programs for the agent to run.
pub fn user_settings() -> Result<Config> {
    let file = settings_file()?;
    let mut config = Config::load_from(&file)?;

    // For the same reason, a relative path in the file starts from the file's own folder.
    for name in ["MCP_CONFIG", "TRACE_DIR"] {
        if let (Some(path), Some(folder)) = (config.get(name), file.parent())
            && env::var_os(name).is_none()
        {
            let path = folder.join(path);
            config.set(name, &path.to_string_lossy());
        }
    }
    Ok(config)
}

/// The same file that `miniagent` reads when a folder has no settings of its own.
fn settings_file() -> Result<PathBuf> {
    Ok(choose_base_strategy()?.config_dir().join("miniagent").join(".env"))
}

/// Returns each flag with its value, and the other words.
fn read_arguments() -> Result<(HashMap<String, String>, Vec<String>)> {
    let mut flags = HashMap::new();
    let mut words = Vec::new();
    let mut arguments = env::args_os().skip(1).map(|word| word.display().to_string());

    while let Some(word) = arguments.next() {
        let word = if word == "-h" { "--help".to_string() } else { word };
        let value = match usage_of(&word) {
            Some(usage) if usage.contains(' ') => {
                arguments.next().ok_or(format!("{word} needs a value: {usage}"))?
            }
            Some(_) => String::new(),
            None if is_task_word(word.trim()) => {
                words.push(word);
                continue;
            }
            None => return Err(format!("{word:?} is not a task or an option. Try --help").into()),
        };
        flags.insert(word, value);
    }
    Ok((flags, words))
}

/// `--data DIR`, for `--data`.
fn usage_of(flag: &str) -> Option<&'static str> {
    let mut usages = FLAGS.into_iter().chain(BASIC_FLAGS).map(|(usage, _)| usage);
    usages.find(|usage| usage.split(' ').next() == Some(flag))
}

fn usage(name: &str) -> String {
    let mut text = format!("Usage: {name} [options] [\"task\"] [-]\n");
    text += "Works on the task in the current folder. With no task, it starts a chat.\n";
    text += "A - adds standard input to the task.";
    for (usage, help) in FLAGS.into_iter().chain(BASIC_FLAGS) {
        text += &format!("\n  {usage:<17}{help}");
    }
    text
}
