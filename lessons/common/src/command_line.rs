//! The command line of a demo or of the full agent: options from a table, and the words of a task.

use lexopt::{Arg, Parser, ValueExt};
use miniagent::{Result, console::task::is_task_word};
use std::{collections::HashMap, ffi::OsStr};

/// `table` has each option as `--help` shows it, such as `--port N`, and what the option does.
/// Returns each option that was given, with its value, and the other words.
pub fn read(table: &[(&str, &str)]) -> Result<(HashMap<String, String>, Vec<String>)> {
    let mut given = HashMap::new();
    let mut words = Vec::new();
    let mut parser = Parser::from_env();

    loop {
        // A task may start with a minus, as `-5 * 3` does. lexopt would take that for options.
        while let Some(word) = parser.raw_args()?.next_if(is_part_of_task) {
            words.push(word.to_string_lossy().into_owned());
        }
        let name = match parser.next()? {
            None => return Ok((given, words)),
            Some(Arg::Short('h')) => "--help".to_string(),
            Some(Arg::Short(letter)) => format!("-{letter}"),
            Some(Arg::Long(name)) => format!("--{name}"),
            Some(Arg::Value(word)) => word.string()?,
        };

        let value = match table.iter().find(|(usage, _)| usage.split(' ').next() == Some(&name)) {
            Some((usage, _)) if usage.contains(' ') => {
                parser.value().map_err(|_| format!("{name} needs a value: {usage}"))?.string()?
            }
            Some(_) => String::new(),
            None => return Err(format!("{name:?} is no task or option. Try --help").into()),
        };
        given.insert(name, value);
    }
}

/// The table as `--help` prints it, with a line break before each option.
pub fn help(table: &[(&str, &str)]) -> String {
    table.iter().map(|(usage, help)| format!("\n  {usage:<17}{help}")).collect()
}

fn is_part_of_task(word: &OsStr) -> bool {
    let word = word.to_string_lossy();
    is_task_word(word.trim()) && !word.starts_with("--")
}
