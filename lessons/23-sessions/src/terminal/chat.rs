//! The chat: the core's keyboard and commands, for an agent that has a session and subagents.

use super::{options::Options, shared::Terminal, steps::Steps, steps::show_lines};
use crate::{Parts, Session, SessionId, Store};
use lesson_common::{CtrlC, StopFlag};
use lesson_jail::Approval;
use lesson_streaming::Screen;
use lesson_subagents::{Progress, Subagents};
use miniagent::console::{Keyboard, command, report, show};
use miniagent::{Message, Outcome, Result, Role};
use rustyline::error::ReadlineError;
use std::io::{IsTerminal, stdin};

const COMMANDS: [&str; 7] = ["", "help", "undo", "cost", "clear", "exit", "quit"];
const HELP: &str = r"Type a task, or a command with or without a slash. End a line with \ to add another.
undo   put back what the last task's file tools changed
cost   show the tokens used
clear  start a new session, and keep this one
exit   leave (or Ctrl-D). Ctrl-C stops the work
An empty line lets subagents ask their questions and give their results.";

pub struct Chat<'a> {
    parts: &'a Parts,
    store: &'a Store,
    options: &'a Options,
    id: SessionId,
    stop: StopFlag,
    ctrl_c: CtrlC,
    terminal: Terminal,
    screen: Screen,
    keyboard: Keyboard,
    status: u8,
}

/// Works on the task, if there is one, and then chats if the options say so. Returns the status.
pub fn run(parts: &Parts, store: &Store, options: &Options, id: SessionId) -> Result<u8> {
    let stop = StopFlag::default();
    let (ctrl_c, keyboard) = (CtrlC::catch(&stop)?, Keyboard::new()?);
    let (terminal, screen, status) = Default::default();
    let mut chat =
        Chat { parts, store, options, id, stop, ctrl_c, terminal, screen, keyboard, status };
    chat.terminal.start_clock();
    if let Ok(printer) = chat.keyboard.editor.create_external_printer() {
        chat.terminal.print_above_prompt(printer);
    }

    let mut task = options.task.as_deref();
    loop {
        let folder = store.workspace(&chat.id)?.root;
        let is_cleared = chat.work_in_session(task.take());
        // A start with nothing said would otherwise leave one more empty session in the list.
        let is_named = options.session.as_ref().is_some_and(|id| id.key() == chat.id.key());
        if !is_named && store.summary(&chat.id)?.message_count == 0 {
            store.delete(&chat.id)?;
        }
        if !is_cleared? {
            return Ok(chat.status);
        }
        chat.id = store.clone().with_workspace(&folder)?.create(None, "")?.id;
    }
}

impl Chat<'_> {
    /// Returns true if the person said `clear`. No subagent is left running.
    fn work_in_session(&mut self, task: Option<&str>) -> Result<bool> {
        let mut session = self.open()?;
        self.introduce(&session.agent.memory.messages)?;
        let is_cleared = if self.options.is_chat() {
            self.chat(&mut session, task)
        } else {
            self.status = self.work(&mut session, task, Subagents::wait_for_notice);
            Ok(false)
        };
        session.subagents.shut_down();
        is_cleared
    }

    fn open(&mut self) -> Result<Session> {
        let terminal = self.terminal.clone();
        let ask = Approval::new(move |question| terminal.ask(question));
        let approval = if self.options.has("--yes") { Approval::yes() } else { ask };
        let steps = Steps(approval.clone());

        self.stop.reset();
        let terminal = self.terminal.clone();
        let on_news = move |child: &_, news: Progress| terminal.show_progress(child, news);
        let Chat { parts, store, id, stop, .. } = self;
        let mut session = Session::open(parts, store, id, stop, approval, on_news)?;

        let terminal = self.terminal.clone();
        session.shell.show_output(move |text| terminal.show_output(text));
        session.agent.hooks.insert(0, Box::new(steps));
        self.screen = Screen::attach(&mut session.agent);
        session.agent.hooks.insert(0, Box::new(self.terminal.clone()));
        Ok(session)
    }

    fn introduce(&mut self, messages: &[Message]) -> Result<()> {
        let folder = self.store.workspace(&self.id)?.root;
        show("Model", self.parts.config.get("LLM_MODEL").unwrap_or("the program's own"));
        show("Files", &dunce::simplified(&folder).display().to_string());
        let count = self.store.summary(&self.id)?.message_count;
        show("Session", &format!("{count} messages so far. To resume, use --session {}", self.id));

        // The up arrow finds what the person typed, and we remind them of their last exchange.
        let is_ours = |message: &&Message| message.extra.contains_key("miniagent_from");
        let said: Vec<&Message> = messages.iter().filter(|message| !is_ours(message)).collect();
        let mut last_task = None;
        for task in said.iter().filter(|message| message.role == Role::User) {
            self.keyboard.editor.add_history_entry(&task.content)?;
            last_task = Some(task);
        }
        if let (Some(task), Some(last), true) = (last_task, said.last(), self.options.is_chat()) {
            show("You asked", &task.content);
            match last.role {
                Role::Assistant => show_lines("Answer", &last.content),
                _ => {
                    show("No answer", "that work was not finished. To finish it, type \"continue\"")
                }
            }
        }
        Ok(())
    }

    fn chat(&mut self, session: &mut Session, first_task: Option<&str>) -> Result<bool> {
        if first_task.is_some() {
            self.take_turn(session, first_task);
        }
        loop {
            let line = self.terminal.clone().prompt(|| self.read(&session.subagents))?;
            match command(&line, &COMMANDS).as_deref() {
                None => self.take_turn(session, Some(&line)),
                Some("") => self.take_turn(session, None),
                Some("exit" | "quit") => return Ok(false),
                Some("clear") => return Ok(true),
                Some("help") => show_lines("Help", HELP),
                Some("undo") => show_lines("Undo", &session.undo()?),
                Some("cost") => self.show_tokens(),
                Some(other) => show("Help", &format!("there is no command /{other}. Try /help")),
            }
        }
    }

    /// A chat goes on after a failed turn, but its own status is then 1.
    fn take_turn(&mut self, session: &mut Session, task: Option<&str>) {
        if self.work(session, task, Subagents::take_notice) == 1 {
            self.status = 1;
        }
    }

    fn read(&mut self, subagents: &Subagents) -> Result<String> {
        let mut text = self.keyboard.read()?.unwrap_or("exit".to_string());
        while stdin().is_terminal() && text.ends_with('\\') {
            text.pop();
            match self.keyboard.editor.readline("...> ") {
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => text.clear(),
                line => text = format!("{text}\n{}", line?),
            }
        }

        // We still have the keyboard here, so a child that is cancelled now never gets to ask.
        if let Some("exit" | "quit" | "clear") = command(&text, &COMMANDS).as_deref() {
            subagents.cancel_all();
        }
        Ok(text)
    }

    /// Works on the task, if there is one, and then on each result that `next_notice` gives.
    fn work(
        &self,
        session: &mut Session,
        task: Option<&str>,
        next_notice: fn(&Subagents) -> Option<String>,
    ) -> u8 {
        self.ctrl_c.turn(|| {
            let mut status = task.map_or(0, |task| self.report(&session.turn(task)));
            while let Some(notice) = next_notice(&session.subagents) {
                status = self.report(&session.resume(&notice));
            }
            status
        })
    }

    fn report(&self, outcome: &Outcome) -> u8 {
        let status = match outcome {
            Outcome::StepLimit(steps) => report(&Outcome::Stopped(format!(
                "the limit is {steps} steps (MAX_STEPS). For more, say \"continue\" in session {}",
                self.id
            ))),
            _ => self.screen.report(outcome),
        };
        self.show_tokens();
        status
    }

    fn show_tokens(&self) {
        let Ok(session) = self.store.summary(&self.id) else { return };
        let about = if session.total_is_estimated { "about " } else { "" };
        let (read, written) =
            (session.total_usage.prompt_tokens, session.total_usage.completion_tokens);
        let mut text = format!("{about}{read} read and {written} written in this session");
        if let (Some(used), Ok(room)) =
            (self.terminal.context_used(), self.parts.config.context_tokens())
        {
            text += &format!(". The context is {}% full", used * 100 / u64::from(room));
        }
        show("Tokens", &text);
    }
}
