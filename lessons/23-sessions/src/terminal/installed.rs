//! What an installed program does for itself: it reads its command line, and finds the user's
//! settings and data.

use super::options::{FLAGS, Options};
use etcetera::{BaseStrategy, choose_base_strategy};
use lexopt::{Arg, Parser, ValueExt};
use miniagent::console::task::{is_task_word, read_task};
use miniagent::{Config, Result, console::print_answer};
use std::collections::HashMap;
use std::{env, ffi::OsStr, path::PathBuf};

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
    let mut parser = Parser::from_env();

    loop {
        // A task may start with a minus, as `-5 * 3` does. lexopt would take that for options.
        while let Some(word) = parser.raw_args()?.next_if(is_part_of_task) {
            words.push(word.string()?);
        }
        let flag = match parser.next()? {
            None => return Ok((flags, words)),
            Some(Arg::Short('h')) => "--help".to_string(),
            Some(Arg::Short(letter)) => format!("-{letter}"),
            Some(Arg::Long(name)) => format!("--{name}"),
            Some(Arg::Value(word)) => return Err(format!("{word:?} is no task. Try --help").into()),
        };

        let mut usages = FLAGS.into_iter().chain(BASIC_FLAGS).map(|(usage, _)| usage);
        let value = match usages.find(|usage| usage.split(' ').next() == Some(&flag)) {
            Some(usage) if usage.contains(' ') => parser.value()?.string()?,
            Some(_) => String::new(),
            None => return Err(format!("{flag} is not an option. Try --help").into()),
        };
        flags.insert(flag, value);
    }
}

fn is_part_of_task(word: &OsStr) -> bool {
    let word = word.to_string_lossy();
    is_task_word(word.trim()) && !word.starts_with("--")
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
