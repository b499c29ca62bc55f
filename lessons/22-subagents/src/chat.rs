//! The core's chat, for an agent that has children at work while the person types.

use crate::{Subagents, Terminal};
use lesson_common::CtrlC;
use miniagent::{Agent, Event, Outcome, Result, console::show, hook::emit};
use rustyline::{Behavior, Config, DefaultEditor, error::ReadlineError};
use std::io::{IsTerminal, stdin};

const HELP: &str = "type a task, clear to forget the conversation, or exit (or Ctrl-D) to leave. \
    An empty line lets subagents ask their questions and give their results";

/// Shows how a run ended, and returns its exit status.
type Report<'a> = dyn Fn(&Agent, &Outcome) -> u8 + 'a;

pub struct Chat<'a> {
    agent: &'a mut Agent,
    subagents: Subagents,
    terminal: Terminal,
    ctrl_c: CtrlC,
    report: Box<Report<'a>>,
}

impl<'a> Chat<'a> {
    /// Catches Ctrl-C, which a program can do only once. Add the agent's own hooks first.
    pub fn new(
        agent: &'a mut Agent,
        subagents: &Subagents,
        terminal: &Terminal,
        report: impl Fn(&Agent, &Outcome) -> u8 + 'a,
    ) -> Result<Chat<'a>> {
        terminal.attach(agent);
        Ok(Chat {
            agent,
            subagents: subagents.clone(),
            terminal: terminal.clone(),
            ctrl_c: CtrlC::catch(&subagents.parent.stop)?,
            report: Box::new(report),
        })
    }

    /// Works on `task`. With no task, or with `stay`, it then reads tasks until `exit`.
    /// Returns the exit status. No child is left running.
    pub fn run(mut self, task: Option<&str>, stay: bool) -> Result<u8> {
        let status = match task {
            Some(task) if !stay => Ok(self.work(Some(task), Subagents::wait_for_notice)),
            _ => self.read_tasks(task).map(|()| 0),
        };
        self.subagents.shut_down();
        status
    }

    /// Works on the task, if there is one, and then on each result that `next_notice` gives.
    fn work(&mut self, task: Option<&str>, next_notice: fn(&Subagents) -> Option<String>) -> u8 {
        self.ctrl_c.turn(|| {
            let mut status = 0;
            if let Some(task) = task {
                let outcome = self.subagents.turn(self.agent, task);
                status = (self.report)(self.agent, &outcome);
            }
            while let Some(notice) = next_notice(&self.subagents) {
                let outcome = self.subagents.resume(self.agent, &notice);
                status = (self.report)(self.agent, &outcome);
            }
            status
        })
    }

    fn read_tasks(&mut self, first_task: Option<&str>) -> Result<()> {
        if first_task.is_some() {
            self.work(first_task, Subagents::take_notice);
        }

        let mut editor = self.editor()?;
        while let Some(line) = self.terminal.prompt(|| self.read_line(&mut editor))? {
            if line.eq_ignore_ascii_case("clear") {
                self.agent.memory.messages.clear();
                self.agent.memory.save()?;
                emit(&mut self.agent.hooks, Event::Cleared)?;
            } else if line.eq_ignore_ascii_case("help") {
                show("Help", HELP);
            } else if line.is_empty() {
                self.work(None, Subagents::take_notice);
            } else {
                self.work(Some(&line), Subagents::take_notice);
            }
        }
        Ok(())
    }

    /// Returns `None` when the person leaves.
    fn read_line(&self, editor: &mut DefaultEditor) -> Result<Option<String>> {
        let prompt = if stdin().is_terminal() { "You> " } else { "" };
        let line = loop {
            match editor.readline(prompt) {
                Ok(line) => break line.trim().to_string(),
                Err(ReadlineError::Interrupted) => continue, // Ctrl-C drops the line
                Err(ReadlineError::Eof) => break "exit".to_string(), // Ctrl-D
                Err(error) => return Err(error.into()),
            }
        };

        // We still have the keyboard here, so a child that is cancelled now never gets to ask.
        let command = line.to_lowercase();
        let is_leaving = command == "exit" || command == "quit";
        if is_leaving || command == "clear" {
            self.subagents.cancel_all();
        }
        Ok(if is_leaving { None } else { Some(line) })
    }

    /// A person's prompt goes to the terminal even if stdout is a file. Piped lines need none.
    fn editor(&self) -> Result<DefaultEditor> {
        let is_typed = stdin().is_terminal();
        let behavior = if is_typed { Behavior::PreferTerm } else { Behavior::Stdio };
        let setup = Config::builder().behavior(behavior).auto_add_history(true).build();
        let mut editor = DefaultEditor::with_config(setup)?;
        if is_typed && let Ok(printer) = editor.create_external_printer() {
            self.terminal.print_above_prompt(printer);
        }
        Ok(editor)
    }
}
