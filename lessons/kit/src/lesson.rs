//! A demo's command line, settings and scratch folder, so that `demo.rs` holds only its wiring.

use crate::{Response, Server};
use lesson_common::command_line;
use miniagent::console::task::read_task;
use miniagent::console::{Console, print_answer, print_error, repl, report, show};
use miniagent::{Agent, Config, Model, Outcome, Result};
use miniagent::{config::standard_agent, model::client::Client};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{process::ExitCode, sync::Arc};

/// Takes an option's value, and returns the text to print.
type Command = fn(&Lesson, &str) -> Result<String>;

pub struct Lesson {
    /// The user's settings with `--live`, and [`offline_config`] without.
    pub config: Config,
    /// For the lesson's own files; the agent's workspace is the folder `workspace` inside it.
    /// A demo's is temporary. With `--live` it is [`Lesson::kept_folder`].
    pub folder: PathBuf,
    /// The words that are not options.
    pub task: Option<String>,
    /// Each option that was given, and its value.
    pub given: HashMap<String, String>,
    number: u32,
    about: &'static str,
    /// Each option as `--help` shows it, and what it does.
    options: Vec<(&'static str, &'static str)>,
    commands: Vec<(&'static str, Command)>,
    runs_exercise: bool,
}

impl Lesson {
    /// `about` says what `--live` adds to the standard agent.
    pub fn new(number: u32, about: &'static str) -> Lesson {
        let options = vec![
            ("--live", "use the model in .env: on the task, or with none in a chat"),
            ("--local", "the same, on a small model that needs no .env (cargo local --help)"),
            ("-i", "stay in the chat after the task"),
            ("-", "add standard input to the task, up to 1 MB"),
            ("--yes", "approve every call, where a lesson would ask"),
            ("--help", "show this"),
        ];
        let (config, folder, commands, given, runs_exercise) = Default::default();
        Lesson {
            config,
            folder,
            task: None,
            number,
            about,
            options,
            commands,
            given,
            runs_exercise,
        }
    }

    /// Adds an option of the lesson's own: `--compare`, or `--port N` if it takes a value.
    pub fn option(mut self, usage: &'static str, help: &'static str) -> Lesson {
        self.options.push((usage, help));
        self
    }

    /// Adds an option such as `--view FILE` that is a job of its own. It runs with the settings of
    /// `--live`, in place of the demo, and needs no model.
    pub fn command(mut self, usage: &'static str, help: &'static str, run: Command) -> Lesson {
        self.commands.push((name_in(usage), run));
        self.option(usage, help)
    }

    /// Runs `demo`, or `live` with `--live`. An `Err` from `live` is bad arguments or settings, and
    /// exits with 2 as in `miniagent`; its `Ok` is the exit status.
    pub fn start(
        mut self,
        demo: fn(&Lesson) -> Result<()>,
        live: fn(&Lesson) -> Result<u8>,
    ) -> ExitCode {
        let result = self.read_arguments().and_then(|()| {
            let command = self.commands.iter().copied().find(|(name, _)| self.has(name));
            if self.has("--help") {
                Ok(print_answer(&self.usage()))
            } else if let Some((name, run)) = command {
                self.prepare_live()?;
                Ok(print_answer(&run(&self, self.value(name).unwrap_or_default())?))
            } else if self.has("--live") {
                self.prepare_live().and_then(|()| live(&self))
            } else {
                self.run_demo(demo).map(|()| 0)
            }
        });
        match result {
            Ok(status) => ExitCode::from(status),
            Err(error) => {
                print_error(&format!("Error: {error}"));
                ExitCode::from(2)
            }
        }
    }

    /// [`Lesson::start`] for a `run.rs`, which also takes a task when it runs offline.
    pub fn start_run(
        mut self,
        offline: fn(&Lesson) -> Result<()>,
        live: fn(&Lesson) -> Result<u8>,
    ) -> ExitCode {
        self.runs_exercise = true;
        self.start(offline, live)
    }

    /// For an offline run whose script cannot work on a task of the learner's.
    pub fn refuse_task(&self) -> Result<()> {
        if self.task.is_some() {
            return Err(
                "the scripted model knows only its own task. Add --live to give yours".into()
            );
        }
        Ok(())
    }

    /// Whether an option such as `--yes` was given.
    pub fn has(&self, option: &str) -> bool {
        self.given.contains_key(option)
    }

    /// The value given to an option such as `--port`.
    pub fn value(&self, option: &str) -> Option<&str> {
        self.given.get(option).map(String::as_str)
    }

    /// A git-ignored folder that outlives the run, for things that the learner will want to open.
    pub fn kept_folder(&self) -> Result<PathBuf> {
        let folder = Path::new(".scratch").join(format!("lesson-{:02}", self.number));
        std::fs::create_dir_all(&folder)?;
        Ok(folder)
    }

    /// The real model named in the settings.
    pub fn client(&self) -> Result<Arc<Client>> {
        Ok(Arc::new(Client::new(&self.config)?))
    }

    /// The standard agent on `model`, printing its steps.
    pub fn agent(&self, model: Arc<dyn Model>) -> Result<Agent> {
        let mut agent = standard_agent(&self.config, model)?;
        agent.hooks.push(Box::new(Console));
        if self.has("--live") {
            show("Workspace", self.config.get("FILE_BASE_DIR").unwrap_or_default());
        }
        Ok(agent)
    }

    /// Runs the task or the chat, just as `miniagent` does.
    pub fn chat(&self, agent: &mut Agent) -> Result<u8> {
        self.chat_with(agent, |agent, task| report(&agent.run(task)))
    }

    /// The same, with `turn` to work on each task, show its outcome and give its exit status.
    pub fn chat_with(
        &self,
        agent: &mut Agent,
        mut turn: impl FnMut(&mut Agent, &str) -> u8,
    ) -> Result<u8> {
        let status = self.task.as_ref().map(|task| turn(agent, task));
        match status {
            Some(status) if !self.has("-i") => Ok(status),
            _ => Ok(repl(agent, turn)?.max(status.unwrap_or(0))),
        }
    }

    fn read_arguments(&mut self) -> Result<()> {
        let (given, words) = command_line::read(&self.options)?;
        self.given = given;
        self.task = read_task(&words, self.has("-i"))?;
        Ok(())
    }

    fn usage(&self) -> String {
        let (number, about) = (self.number, self.about);
        let mut text = if self.runs_exercise {
            format!("Usage: cargo lesson run {number} [--live] [\"task\"]\n")
        } else {
            format!("Usage: cargo lesson {number} [--live [\"task\"]]\n")
        };
        text += &format!("Without --live, it runs offline on a scripted model. {about}");
        text + &command_line::help(&self.options)
    }

    fn run_demo(&mut self, demo: fn(&Lesson) -> Result<()>) -> Result<()> {
        if self.task.is_some() && !self.runs_exercise {
            return Err("the demo follows a script. Add --live to give a task of your own".into());
        }
        let scratch = tempfile::tempdir()?;
        self.folder = scratch.path().to_path_buf();
        self.config = offline_config(&self.folder.join("workspace"));
        self.config.jail()?; // makes the workspace
        show("Demo", "The model is scripted. Everything else is real.");
        demo(self)
    }

    fn prepare_live(&mut self) -> Result<()> {
        self.config = Config::load()?;
        self.folder = self.kept_folder()?;
        if self.config.get("FILE_BASE_DIR").is_none() {
            self.config.set("FILE_BASE_DIR", &self.folder.join("workspace").to_string_lossy());
        }
        if self.config.get("MEMORY_PATH").is_none() {
            self.config.set("MEMORY_PATH", "");
        }
        Ok(())
    }
}

/// `--port`, from `--port N`.
fn name_in(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or_default()
}

/// Settings for a demo or a test: files go to `workspace`, nothing is saved, and every address
/// is a loopback server that refuses, so nothing can reach the network by accident.
pub fn offline_config(workspace: &Path) -> Config {
    let nowhere = Server::start(|_| Response::error(400, "this run is offline"));
    let mut config = Config::default();
    config.set("FILE_BASE_DIR", &workspace.to_string_lossy());
    config.set("MEMORY_PATH", "");
    config.set("LLM_MODEL", "scripted");
    config.set("LLM_LOCAL_URL", &nowhere.url);
    config.set("SEARCH_URL", &nowhere.url);
    config.set("WEB_SCOPE", "listed"); // lesson 20's tools reach only the hosts in WEB_ALLOW
    config
}

/// Starts a part of a demo.
pub fn heading(text: &str) {
    eprintln!("\n== {text} ==");
}

/// One turn of a demo: shows the task as if it were typed, runs it, and shows how it ended.
pub fn show_turn(agent: &mut Agent, task: &str) -> Outcome {
    eprintln!("You> {task}");
    let outcome = agent.run(task);
    report(&outcome);
    outcome
}
