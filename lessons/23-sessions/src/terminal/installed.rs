//! What an installed program does for itself: it reads its command line, and finds the user's
//! settings and data.

use super::options::{FLAGS, Options};
use etcetera::{BaseStrategy, choose_base_strategy};
use lesson_common::command_line;
use miniagent::console::{print_answer, task::read_task};
use miniagent::{Config, Result, settings::dotenv::users_file};
use std::env;

/// In a lesson, the course's own machinery adds these.
const BASIC_FLAGS: [(&str, &str); 4] = [
    ("-", "add standard input to the task"),
    ("-i", "stay in the chat after the task"),
    ("--yes", "approve every call without asking"),
    ("--help", "show this"),
];

impl Options {
    /// The options of the program called `name`. It works in the current folder, and keeps its
    /// sessions in the user's data folder. Returns `None` after answering `--help`.
    pub fn from_command_line(name: &str) -> Result<Option<Options>> {
        let data = choose_base_strategy()?.data_dir().join(name);
        let table = [FLAGS.as_slice(), &BASIC_FLAGS].concat();
        let (flags, words) = command_line::read(&table)?;
        if flags.contains_key("--help") {
            print_answer(&format!("Usage: {name} [options] [\"task\"] [-]"));
            let about = "Works on the task in the current folder. With no task, it starts a chat.";
            print_answer(&(about.to_string() + &command_line::help(&table)));
            print_answer(&format!("Settings: {}", users_file().display()));
            print_answer(&format!("Data: {}", data.display()));
            return Ok(None);
        }

        let task = read_task(&words, flags.contains_key("-i"))?;
        let mut options = Options::new(flags, task, &data)?;
        options.default_workspace = Some(env::current_dir()?);
        Ok(Some(options))
    }
}

/// The environment, and the user's own `.env`. A `.env` in the current folder is never read: it
/// belongs to that project, and it could name programs for the agent to run.
pub fn user_settings() -> Result<Config> {
    let file = users_file();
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
