//! One terminal, and several threads that want it: the chat's prompt, each agent's questions, and
//! the clock. They take turns, so that a line meant as a task can never answer a question.

use lesson_common::{PAUSE, lock};
use lesson_jail::{Answer, Question, ask_at_terminal, someone_is_at_terminal, visible};
use lesson_subagents::{Child, Phase, Progress};
use miniagent::console::{harmless, show};
use miniagent::{Event, Hook, Result};
use rustyline::ExternalPrinter;
use std::io::{Write, stderr};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

/// Clones are the same terminal.
#[derive(Clone, Default)]
pub struct Terminal(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    user: User,
    /// How many questions are open, or waiting for their turn.
    questions: usize,
    /// A line sent here appears above the prompt, and what the person has typed stays as it is.
    above_prompt: Option<Sender<String>>,
    /// When the screen went quiet, if the agent is at work.
    quiet_since: Option<Instant>,
    clock_is_shown: bool,
    /// Whether a command's output has stopped in the middle of a line.
    mid_line: bool,
    /// The tokens of the newest request and its reply, if the server counted them.
    context_used: Option<u64>,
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
    /// From now on, a clock is shown whenever the agent has worked for a second in silence.
    pub fn start_clock(&self) {
        let terminal = self.clone();
        thread::spawn(move || {
            while someone_is_at_terminal() {
                thread::sleep(Duration::from_millis(200));
                let mut state = terminal.state();
                let seconds = state.quiet_since.map_or(0, |since| since.elapsed().as_secs());
                if seconds > 0 && state.user == User::Nobody {
                    // `\r` goes back to the start of the line, so any other message covers this.
                    let _ = write!(stderr(), "working… {seconds} s\r");
                    state.clock_is_shown = true;
                }
            }
        });
    }

    /// A bar marks each line of a command's output, so that none can look like ours.
    pub fn show_output(&self, text: &str) {
        for piece in harmless(&text.replace('\r', "")).split_inclusive('\n') {
            let mut state = self.wait_until(|state| state.user != User::Question);
            if !state.mid_line {
                state.start_line();
                let _ = write!(stderr(), "  | ");
            }
            let _ = write!(stderr(), "{piece}");
            state.mid_line = !piece.ends_with('\n');
            state.quiet_since = piece.ends_with('\n').then(Instant::now);
        }
    }

    pub fn context_used(&self) -> Option<u64> {
        self.state().context_used
    }

    /// Shows a child's calls and its ending.
    pub fn show_progress(&self, child: &Child, progress: Progress) {
        let mut state = self.wait_until(|state| state.user != User::Question);
        let at_prompt = state.user == User::Prompt;
        match progress {
            Progress::Event(Event::Call(call)) if !at_prompt => {
                state.start_line();
                show(&child.task_id, &call.summary());
            }
            Progress::Ended if !at_prompt => {
                state.start_line();
                show(&child.task_id, &child.status());
            }
            Progress::Ready if at_prompt && child.phase != Phase::Cancelled => {
                state.announce(&format!("{}. Press Enter for its result", child.status()));
            }
            _ => {}
        }
    }

    /// `printer` can block until the next prompt, so it gets a thread of its own.
    pub fn print_above_prompt(&self, mut printer: impl ExternalPrinter + Send + 'static) {
        let (sender, lines) = mpsc::channel();
        self.state().above_prompt = Some(sender);
        thread::spawn(move || {
            for line in lines {
                let _ = printer.print(line);
            }
        });
    }

    /// Runs `read` with the keyboard to itself. The questions that are waiting go first.
    pub fn prompt<T>(&self, read: impl FnOnce() -> T) -> T {
        self.wait_until(|state| state.questions == 0).user = User::Prompt;
        let result = read();
        self.state().user = User::Nobody;
        result
    }

    pub fn ask(&self, question: &Question) -> Result<Answer> {
        if !someone_is_at_terminal() {
            return Ok(Answer::Nobody);
        }
        self.join_queue(question);
        let answer = self.ask_in_turn(question);
        self.state().questions -= 1;
        answer
    }

    fn join_queue(&self, question: &Question) {
        let mut state = self.state();
        state.questions += 1;
        if let Some(child) = &question.subagent
            && state.user == User::Prompt
        {
            let name = format!("{} ({})", child.task_id, child.label);
            state.announce(&format!("{name} needs your approval. Press Enter to see why"));
        }
    }

    fn ask_in_turn(&self, question: &Question) -> Result<Answer> {
        let mut state =
            self.wait_until(|state| state.user == User::Nobody || question.is_withdrawn());
        if question.is_withdrawn() {
            return Ok(Answer::No);
        }
        if question.is_always_allowed() {
            return Ok(Answer::Yes);
        }
        state.user = User::Question;
        state.start_line();
        drop(state);

        let answer = ask_at_terminal(question);
        let mut state = self.state();
        state.user = User::Nobody;
        state.quiet_since = state.quiet_since.map(|_| Instant::now());
        answer
    }

    /// Returns with the lock held, so `is_ready` is still true for the caller.
    fn wait_until(&self, is_ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        loop {
            let state = self.state();
            if is_ready(&state) {
                return state;
            }
            drop(state);
            thread::sleep(PAUSE);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }
}

impl State {
    /// Removes the clock, or ends a command's line, so that what follows has a line of its own.
    fn start_line(&mut self) {
        if std::mem::take(&mut self.clock_is_shown) {
            let _ = write!(stderr(), "{:20}\r", "");
        }
        if std::mem::take(&mut self.mid_line) {
            let _ = writeln!(stderr());
        }
    }

    fn announce(&self, text: &str) {
        if let Some(sender) = &self.above_prompt {
            let _ = sender.send(format!("{}\n", visible(text)));
        }
    }
}

/// Goes in front of the hooks that print. The agent pauses here while a child's question is open.
impl Hook for Terminal {
    fn watch(&mut self, event: Event) -> Result<()> {
        let mut state = self.wait_until(|state| state.user != User::Question);
        state.quiet_since = match event {
            Event::Text("") => return Ok(()),
            Event::Text(_) | Event::Finished(_) | Event::Committed(_) => None,
            _ => Some(Instant::now()),
        };
        state.start_line();
        if let Event::Replied(reply) = event {
            state.context_used =
                reply.usage.map(|used| used.prompt_tokens + used.completion_tokens);
        }
        Ok(())
    }
}
