//! `cargo lesson watch [N]`: checks an exercise again each time that it is saved.

use crate::check::check;
use crate::hints::hints;
use crate::progress;
use crate::whose::{Whose, exercise_is_a_project};
use lesson_runner::Lesson;
use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::{fs, thread, time::Duration};

/// We read the file this often, because the system's news of a change does not arrive on WSL.
const POLL: Duration = Duration::from_millis(250);
const KEYS: &str = "Type h for a hint, n for the next lesson or q to quit, and press Enter.";
/// Clears a terminal's screen.
const CLEAR: &str = "\x1b[2J\x1b[H";

/// With no lesson, it starts at the first one that is not done.
pub fn watch(first: Option<Lesson>) -> io::Result<()> {
    let keys = keyboard();
    let mut current = if first.is_some() { first } else { progress::next(None)? };

    while let Some(lesson) = current {
        if !watch_one(&lesson, &keys)? {
            return Ok(());
        }
        current = progress::next(Some(&lesson))?;
    }
    println!("No lesson is left after this. `cargo lesson` shows any that you skipped.");
    Ok(())
}

/// Returns whether the learner wants the next lesson.
fn watch_one(lesson: &Lesson, keys: &Receiver<String>) -> io::Result<bool> {
    let read = || fs::read(lesson.folder.join("exercise.rs")).ok();
    let mut checked = read();
    let mut unseen = check_and_offer(lesson)?.into_iter();

    loop {
        match keys.recv_timeout(POLL).as_deref() {
            Ok("h") => println!("\n{}", unseen.next().unwrap_or("There are no more hints.".into())),
            Ok("n") => return Ok(true),
            Ok("q") | Err(RecvTimeoutError::Disconnected) => return Ok(false),
            Ok(_) => println!("{KEYS}"),
            Err(RecvTimeoutError::Timeout) => {}
        }

        // Some editors remove the file for a moment while they save it.
        let code = read();
        if code.is_some() && code != checked {
            checked = code;
            unseen = check_and_offer(lesson)?.into_iter();
        }
    }
}

/// Returns the hints that suit the result.
fn check_and_offer(lesson: &Lesson) -> io::Result<Vec<String>> {
    // The old console of Windows would print these characters.
    if io::stdout().is_terminal() && !cfg!(windows) {
        print!("{CLEAR}");
    }
    println!("\n== Lesson {}: {} ==", lesson.number, lesson.path_of("README.md"));

    let mut report = String::new();
    if lesson.has("exercise.rs") {
        report = check(lesson, Whose::Learner)?.report;
        println!("\nSave the file to check it again.");
    } else {
        println!("There is nothing to watch: {}.", exercise_is_a_project(lesson));
    }
    println!("{KEYS}");
    Ok(hints(lesson, &report))
}

/// The lines that the user types. A thread waits for them, so that we can look at the file.
fn keyboard() -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            let _ = sender.send(line.trim().to_lowercase());
        }
    });
    lines
}
