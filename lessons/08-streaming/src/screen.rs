//! Streamed text may not be the answer, so it goes to stderr. The answer goes to stdout at the end,
//! unless the person is already looking at it.

use lesson_common::lock;
use miniagent::{Agent, Event, Hook, Outcome, Result, console};
use std::io::{IsTerminal, Write, stderr, stdout};
use std::sync::{Arc, Mutex};

/// The hook that prints text as it arrives. Clones are the same screen.
#[derive(Clone, Default)]
pub struct Screen(Arc<Mutex<Shown>>);

#[derive(Default)]
struct Shown {
    /// What has been streamed in this step.
    text: String,
    mid_line: bool,
}

impl Screen {
    /// Goes in front of the other hooks, so that it can end its line before they print theirs.
    pub fn attach(agent: &mut Agent) -> Screen {
        let screen = Screen::default();
        agent.hooks.insert(0, Box::new(screen.clone()));
        screen
    }

    /// Use in place of [`console::report`]. It does the same, but never shows an answer twice.
    pub fn report(&self, outcome: &Outcome) -> u8 {
        let shown = std::mem::take(&mut *lock(&self.0)).text;
        let in_view = |answer: &str| shown.trim_end().ends_with(&printable(answer));
        match outcome {
            Outcome::Answered(answer) if in_view(answer) && one_terminal() => 0,
            _ => console::report(outcome),
        }
    }
}

impl Hook for Screen {
    fn watch(&mut self, event: Event) -> Result<()> {
        let mut shown = lock(&self.0);
        if let Event::Text(piece) = event {
            let piece = printable(piece);
            let _ = write!(stderr(), "{piece}");
            shown.text += &piece;
            shown.mid_line = !shown.text.is_empty() && !shown.text.ends_with('\n');
        } else if std::mem::take(&mut shown.mid_line) {
            let _ = writeln!(stderr());
        }
        if let Event::Step(_) = event {
            shown.text.clear();
        }
        Ok(())
    }
}

/// The two halves of a `\r\n` can come in different pieces, so we drop the first.
fn printable(text: &str) -> String {
    console::harmless(&text.replace('\r', ""))
}

/// False when either stream goes to a file or a pipe, which must always get the answer.
fn one_terminal() -> bool {
    stdout().is_terminal() && stderr().is_terminal()
}
