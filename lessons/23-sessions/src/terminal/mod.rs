//! The full agent as a program for the terminal. `cargo lesson 23 --live` runs it, and so does the
//! project that `cargo lesson new DIR --full` writes.

mod installed;
mod options;
mod steps;

pub use installed::user_settings;
pub use options::{FLAGS, Options};

use crate::{Parts, Session, SessionId, Store, Summary, how_far, unused_base_dir, workspace};
use lesson_common::StopFlag;
use lesson_jail::Approval;
use lesson_streaming::Screen;
use lesson_subagents::{Chat, Terminal, is_from_subagents};
use miniagent::console::{print_answer, report, show};
use miniagent::{Message, Outcome, Result, Role};
use options::Command;
use std::path::PathBuf;
use steps::{Steps, show_lines};

/// Does what the options say, and returns the exit status. An `Err` is a bad option or setting.
pub fn run(parts: &Parts, options: &Options) -> Result<u8> {
    let mut store = Store::open(&options.data)?;
    if let Some(folder) = options.folder() {
        store = store.with_workspace(folder)?;
    }

    match &options.command {
        Command::Chat => return chat(parts, &store, options),
        Command::List => {}
        Command::Rename(id, title) => _ = store.rename(id, title)?,
        Command::Delete(id) => store.delete(id)?,
        Command::Import(path) => _ = store.import(path, options.session.as_ref())?,
    }
    list(&store)
}

/// Prints a line for each session, the last changed first.
pub fn list(store: &Store) -> Result<u8> {
    let mut lines = Vec::new();
    for session in store.list()? {
        let id = session.id.as_str();
        let mut line = format!("{id:<14}{:>4} messages  {}", session.message_count, session.title);
        if let Some(folder) = session.workspace {
            line += &format!("  ({})", folder.display());
        }
        lines.push(line);
    }

    if lines.is_empty() {
        lines.push("There are no sessions.".to_string());
    }
    Ok(print_answer(&lines.join("\n")))
}

fn chat(parts: &Parts, store: &Store, options: &Options) -> Result<u8> {
    if let Some(id) = find_session(store, options)? {
        if let Some(folder) = &options.workspace {
            store.set_workspace(&id, folder)?;
        }
        return work_in(parts, store, &id, options);
    }

    let id = store.create(options.session.as_ref(), "")?.id;
    let status = work_in(parts, store, &id, options);
    // A start with nothing said would otherwise leave one more empty session in the list.
    if options.session.is_none() && store.summary(&id)?.message_count == 0 {
        store.delete(&id)?;
    }
    status
}

/// The stored session that the options ask for. `None` means a new one.
fn find_session(store: &Store, options: &Options) -> Result<Option<SessionId>> {
    if options.continue_last {
        return Ok(Some(last_session(store, options)?.id));
    }
    let Some(id) = &options.session else { return Ok(None) };
    Ok(store.summary(id).ok().map(|session| session.id))
}

fn last_session(store: &Store, options: &Options) -> Result<Summary> {
    let folder = match options.folder() {
        Some(folder) => Some(PathBuf::from(workspace::absolute(folder)?)),
        None => None,
    };
    for session in store.list()? {
        let is_here = folder.is_none() || session.workspace == folder;
        if is_here && session.message_count > 0 {
            return Ok(session);
        }
    }

    let place = folder.map(|folder| format!(" in {}", folder.display())).unwrap_or_default();
    Err(format!("there is no session to continue{place}. Leave out --continue to begin").into())
}

fn work_in(parts: &Parts, store: &Store, id: &SessionId, options: &Options) -> Result<u8> {
    let terminal = Terminal::default();
    let approval = if options.yes { Approval::yes() } else { terminal.approval() };
    let news = terminal.clone();
    let stop = StopFlag::default();
    let Session { mut agent, subagents, .. } =
        Session::open(parts, store, id, &stop, approval.clone(), move |child, progress| {
            news.show_progress(child, progress);
        })?;

    introduce(parts, store, id)?;
    let is_chat = options.task.is_none() || options.stay;
    if is_chat {
        show_last_exchange(&agent.memory.messages);
    }

    agent.hooks.insert(0, Box::new(Steps::new(approval)));
    let screen = Screen::attach(&mut agent);
    let chat = Chat::new(&mut agent, &subagents, &terminal, |agent, outcome| {
        let Outcome::StepLimit(steps) = outcome else { return screen.report(outcome) };
        let next = if is_chat {
            "For more steps, type \"continue\".".to_string()
        } else {
            format!("For more steps, run this again with: --session {id} continue")
        };
        let done = how_far(&agent.memory.messages);
        report(&Outcome::Stopped(format!(
            "the limit is {steps} steps (MAX_STEPS).\n{done}\n{next}"
        )))
    })?;
    chat.run(options.task.as_deref(), options.stay)
}

fn introduce(parts: &Parts, store: &Store, id: &SessionId) -> Result<()> {
    let count = store.summary(id)?.message_count;
    show("Session", &format!("{count} messages so far. To resume, use --session {id}"));
    let folder = store.workspace(id)?.root;
    show("Files", &folder.display().to_string());

    let base_dir =
        parts.config.get("FILE_BASE_DIR").and_then(|dir| std::fs::canonicalize(dir).ok());
    if let Some(warning) = unused_base_dir(&parts.config)
        && base_dir != Some(folder)
    {
        show("Warning", &warning);
    }
    Ok(())
}

/// Reminds the person of the last thing that they asked, and of how that ended.
fn show_last_exchange(messages: &[Message]) {
    let is_typed = |message: &&Message| message.role == Role::User && !is_from_subagents(message);
    let Some(question) = messages.iter().rfind(is_typed) else { return };
    show_lines("You asked", &question.content);

    match messages.last() {
        Some(last) if last.role == Role::Assistant => show_lines("Answer", &last.content),
        _ => show("No answer", "that work was not finished. To finish it, type \"continue\""),
    }
}
