//! The two answers to an exercise: the learner's and ours.

use lesson_runner::Lesson;
use std::io;

/// Whose answer to an exercise is checked or run.
#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    Learner,
    Solution,
}

impl Whose {
    /// The name of the test target, and of the file without its `.rs`.
    pub fn target(self) -> &'static str {
        match self {
            Whose::Learner => "exercise",
            Whose::Solution => "solution",
        }
    }

    /// The file's path from the top of the checkout.
    pub fn file(self, lesson: &Lesson) -> String {
        lesson.path_of(&format!("{}.rs", self.target()))
    }
}

/// Lesson 26 has no exercise.rs to check or run.
pub fn exercise_is_a_project(lesson: &Lesson) -> io::Error {
    io::Error::other(format!(
        "the exercise of lesson {} is a project of your own. Start it with \
        `cargo lesson new DIR`, and use `cargo test` and `cargo run` in that folder",
        lesson.number
    ))
}
