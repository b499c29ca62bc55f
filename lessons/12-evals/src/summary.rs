//! The results, as they are stored. Fields may be added, but never changed.

use crate::Verdict;
use lesson_tracing::Totals;
use miniagent::{Result, files, json};
use serde::{Deserialize, Serialize};
use std::{fmt, path::Path};

/// One contender's one try at one case. This is `result.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    pub id: String,
    pub category: String,
    pub contender: String,
    pub repeat: u32,
    /// By the rules alone.
    pub passed: bool,
    pub failures: Vec<String>,
    pub judge: Option<Verdict>,
    /// `answered`, `step_limit`, `stopped` or `failed`.
    pub outcome: String,
    /// Or the reason why there is none.
    pub answer: String,
    pub tools_called: Vec<String>,
    /// The agent's calls, tokens and time. The judge's are not counted.
    pub totals: Totals,
    pub ms: u64,
}

/// This is `summary.json`. Printed, it is the table in `summary.txt`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    pub version: u32,
    pub model: String,
    /// More than the number of attempts if the run was interrupted.
    pub planned: usize,
    pub attempts: Vec<Attempt>,
}

impl Summary {
    /// Reads the summary of an earlier run.
    pub fn open(folder: &Path) -> Result<Summary> {
        let path = folder.join("summary.json");
        let summary = files::read_text(&path, 1_000_000_000);
        let summary = summary.and_then(|text| Ok(serde_json::from_str(&text)?));
        Ok(summary.map_err(|error| format!("cannot read {}: {error}", path.display()))?)
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        files::replace(&folder.join("summary.json"), &format!("{:#}\n", json!(self)))?;
        files::replace(&folder.join("summary.txt"), &format!("{self}\n"))
    }
}

impl Attempt {
    /// Whether the judge passed it, if there was a judge and it gave a verdict.
    pub(crate) fn verdict(&self) -> Option<bool> {
        self.judge.as_ref()?.pass
    }
}

/// One line of progress.
impl fmt::Display for Attempt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = |pass| if pass { "pass" } else { "FAIL" };
        write!(out, "{} {} ({})", word(self.passed), self.id, self.contender)?;

        if self.judge.is_some() {
            write!(out, " [judge: {}]", self.verdict().map_or("no verdict", word))?;
        }
        if !self.passed {
            write!(out, ": {}", self.failures.join("; "))?;
        }
        Ok(())
    }
}
