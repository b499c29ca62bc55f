//! One keyboard, and several threads that want it: the chat's prompt, and each agent's questions.
//! They take turns, so that a line meant as a task can never answer a question.

use crate::{Child, Phase, Progress};
use lesson_common::lock;
use lesson_jail::{Answer, Approval, Question, ask_at_terminal, someone_is_at_terminal, visible};
use miniagent::{Agent, Event, Hook, Result, console::show};
use rustyline::ExternalPrinter;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{thread, time::Duration};

/// How long a thread sleeps before it looks again whether the keyboard is free.
const PAUSE: Duration = Duration::from_millis(20);

/// Clones are the same terminal.
#[derive(Clone, Default)]
pub struct Terminal(Arc<Mutex<Keyboard>>);

#[derive(Default)]
struct Keyboard {
    user: User,
    /// How many questions are open, or waiting for their turn.
    questions: usize,
    /// A line sent here appears above the prompt, and what the person has typed stays as it is.
    above_prompt: Option<Sender<String>>,
}

/// What is reading the keyboard now.
#[derive(Clone, Copy, Default, PartialEq)]
enum User {
    #[default]
    Nobody,
    Prompt,
    Question,
}

impl Terminal {
    /// Asks the person at the terminal, for the parent and for its children.
    pub fn approval(&self) -> Approval {
        let terminal = self.clone();
        Approval::new(move |question| terminal.ask(question))
    }

    /// Shows a child's calls and its ending. Give this to [`crate::Subagents::new`].
    pub fn show_progress(&self, child: &Child, progress: Progress) {
        let keyboard = self.wait_until(|keyboard| keyboard.user != User::Question);
        let at_prompt = keyboard.user == User::Prompt;
        match progress {
            Progress::Event(Event::Call(call)) if !at_prompt => {
                show(&child.task_id, &call.summary());
            }
            Progress::Ended if !at_prompt => show(&child.task_id, &child.status()),
            Progress::Ready if at_prompt && child.phase != Phase::Cancelled => {
                keyboard.announce(&format!("{}. Press Enter for its result", child.status()));
            }
            _ => {}
        }
    }

    /// Makes `agent` pause while a child's question is open, so that it prints nothing over it.
    /// Call this after adding the hooks that print.
    pub(crate) fn attach(&self, agent: &mut Agent) {
        agent.hooks.insert(0, Box::new(self.clone()));
    }

    /// `printer` can block until the next prompt, so it gets a thread of its own.
    pub(crate) fn print_above_prompt(&self, mut printer: impl ExternalPrinter + Send + 'static) {
        let (sender, lines) = mpsc::channel();
        self.keyboard().above_prompt = Some(sender);
        thread::spawn(move || {
            for line in lines {
                let _ = printer.print(line);
            }
        });
    }

    /// Runs `read` with the keyboard to itself. The questions that are waiting go first.
    pub(crate) fn prompt<T>(&self, read: impl FnOnce() -> T) -> T {
        self.wait_until(|keyboard| keyboard.questions == 0).user = User::Prompt;
        let result = read();
        self.keyboard().user = User::Nobody;
        result
    }

    fn ask(&self, question: &Question) -> Result<Answer> {
        if !someone_is_at_terminal() {
            return Ok(Answer::Nobody);
        }
        self.join_queue(question);
        let answer = self.ask_in_turn(question);
        self.keyboard().questions -= 1;
        answer
    }

    fn join_queue(&self, question: &Question) {
        let mut keyboard = self.keyboard();
        keyboard.questions += 1;
        if let Some(child) = &question.subagent
            && keyboard.user == User::Prompt
        {
            let name = format!("{} ({})", child.task_id, child.label);
            keyboard.announce(&format!("{name} needs your approval. Press Enter to see why"));
        }
    }

    fn ask_in_turn(&self, question: &Question) -> Result<Answer> {
        let mut keyboard =
            self.wait_until(|keyboard| keyboard.user == User::Nobody || question.is_withdrawn());
        if question.is_withdrawn() {
            return Ok(Answer::No);
        }
        if question.is_always_allowed() {
            return Ok(Answer::Yes);
        }
        keyboard.user = User::Question;
        drop(keyboard);

        let answer = ask_at_terminal(question);
        self.keyboard().user = User::Nobody;
        answer
    }

    /// Returns with the lock held, so `is_ready` is still true for the caller.
    fn wait_until(&self, is_ready: impl Fn(&Keyboard) -> bool) -> MutexGuard<'_, Keyboard> {
        loop {
            let keyboard = self.keyboard();
            if is_ready(&keyboard) {
                return keyboard;
            }
            drop(keyboard);
            thread::sleep(PAUSE);
        }
    }

    fn keyboard(&self) -> MutexGuard<'_, Keyboard> {
        lock(&self.0)
    }
}

impl Keyboard {
    fn announce(&self, text: &str) {
        if let Some(sender) = &self.above_prompt {
            let _ = sender.send(format!("{}\n", visible(text)));
        }
    }
}

impl Hook for Terminal {
    fn watch(&mut self, _event: Event) -> Result<()> {
        drop(self.wait_until(|keyboard| keyboard.user != User::Question));
        Ok(())
    }
}
