//! A trial, with ways to say what was wrong in it.

use crate::stand_in::LABEL;
use crate::trial::{self, TIME_LIMIT, Trial};
use crate::{items, text};
use serde_json::Value;
use std::io;
use std::path::Path;

pub struct Run {
    questions: String,
    pub trial: Trial,
}

impl Run {
    /// Fails unless the program sends something, is never refused, and ends.
    pub fn new(program: &str, questions: &[&str]) -> Result<Run, String> {
        Run::start(program, questions)?.ended_well()
    }

    /// The same, in a folder that the check looks at afterwards.
    pub fn in_folder(folder: &Path, program: &str, questions: &[&str]) -> Result<Run, String> {
        Run::of(trial::run_in(folder, program, questions, TIME_LIMIT), questions)?.ended_well()
    }

    /// Judges nothing yet.
    pub fn start(program: &str, questions: &[&str]) -> Result<Run, String> {
        Run::of(trial::run(program, questions), questions)
    }

    pub fn of(trial: io::Result<Trial>, questions: &[&str]) -> Result<Run, String> {
        match trial {
            Ok(trial) => Ok(Run { questions: questions.join("  and then  "), trial }),
            Err(error) => Err(format!("The program could not be started: {error}")),
        }
    }

    pub fn ended_well(self) -> Result<Run, String> {
        self.expect_accepted(self.requests())?;
        self.expect(self.trial.ended, "The program did not end. It should end when stdin does.")?;
        self.expect(self.requests() > 0, "No request came. Read stdin, and post to LLM_URL.")?;
        Ok(self)
    }

    /// Fails if the server refused one of the first `count` requests.
    pub fn expect_accepted(&self, count: usize) -> Result<(), String> {
        for exchange in self.trial.exchanges.iter().take(count) {
            if let Err(reason) = &exchange.response {
                return self.expect(false, &format!("The server refused a request: {reason}."));
            }
        }
        Ok(())
    }

    /// If `holds` is false, the error has the advice, the questions and the end of the output.
    pub fn expect(&self, holds: bool, advice: &str) -> Result<(), String> {
        if holds {
            return Ok(());
        }
        let mut lack = format!("{advice}\nThe check typed: {}\nThe output ended:", self.questions);
        let lines: Vec<&str> = self.trial.output.lines().collect();
        for line in &lines[lines.len().saturating_sub(6)..] {
            lack += &format!("\n  | {}", &line[..line.floor_char_boundary(160)]);
        }
        Err(lack)
    }

    pub fn requests(&self) -> usize {
        self.trial.exchanges.len()
    }

    /// The body of a request, or `null` if there were not that many.
    pub fn request(&self, index: usize) -> &Value {
        match self.trial.exchanges.get(index) {
            Some(exchange) => &exchange.request,
            None => &Value::Null,
        }
    }

    /// The results of tools in the last request.
    pub fn results(&self) -> Vec<&str> {
        let mut results = Vec::new();
        for message in items(&self.request(self.requests() - 1)["messages"]) {
            if message["role"] == "tool" {
                results.push(text(&message["content"]));
            }
        }
        results
    }

    pub fn sent(&self, words: &str) -> bool {
        self.results().iter().any(|result| result.contains(words))
    }

    /// Whether the program printed these words. The server's lines do not count.
    pub fn printed(&self, words: &str) -> bool {
        self.trial.output.lines().any(|line| !line.starts_with(LABEL) && line.contains(words))
    }

    /// What the program printed after the last line that has these words.
    pub fn lines_after(&self, words: &str) -> Vec<&str> {
        let lines = self.trial.output.lines().rev().take_while(|line| !line.contains(words));
        lines.filter(|line| !line.starts_with(LABEL) && !line.trim().is_empty()).collect()
    }

    /// Whether the last result that the model was sent is an error.
    pub fn got_error(&self) -> bool {
        self.results().last().is_some_and(|result| result.to_lowercase().starts_with("error"))
    }
}
