//! The results, as they are stored and as a table. Fields may be added, but never changed.

use crate::Verdict;
use lesson_tracing::Totals;
use miniagent::{Result, console::harmless, files, json};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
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
    pub(crate) fn new(model: &str, planned: usize) -> Summary {
        Summary { version: 1, model: model.to_string(), planned, attempts: Vec::new() }
    }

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

    /// A heading, a row for each category, and then the totals, with a column for each contender.
    fn rows(&self) -> Vec<Vec<String>> {
        let mut columns: BTreeMap<&str, Vec<&Attempt>> = BTreeMap::new();
        for attempt in &self.attempts {
            columns.entry(&attempt.contender).or_default().push(attempt);
        }
        let mut rows = vec![[""].iter().chain(columns.keys()).map(|s| s.to_string()).collect()];
        let mut add = |label: &str, cell: &dyn Fn(&[&Attempt]) -> String| {
            let cells = columns.values().map(|attempts| cell(attempts));
            rows.push([label.to_string()].into_iter().chain(cells).collect());
        };
        let categories: BTreeSet<&str> = self.attempts.iter().map(|one| &*one.category).collect();
        for category in categories {
            add(category, &|all| {
                share(all.iter().filter(|one| one.category == category).map(|one| one.passed))
            });
        }
        add("PASSED", &|all| share(all.iter().map(|one| one.passed)));
        if self.attempts.iter().any(|one| one.repeat > 1) {
            add("passed every time", &every_time);
        }
        if self.attempts.iter().any(|one| one.judge.is_some()) {
            add("judge passed", &|all| share(all.iter().filter_map(|one| verdict(one))));
            add("judge disagreed", &|all| count(all, |one| verdict(one) == Some(!one.passed)));
            add("judge gave no verdict", &|all| count(all, |one| verdict(one).is_none()));
        }
        add("ended with no answer", &|all| count(all, |one| one.outcome != "answered"));
        add("tokens per attempt", &tokens);
        add("ms per attempt", &|all| format!("{:.0}", mean(all, |one| one.ms as f64)));
        rows
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (model, done) = (harmless(&self.model), self.attempts.len());
        write!(out, "Model: {model}. Attempts: {done} of {}.", self.planned)?;
        let rows = self.rows();
        let widest = |cells: &[String]| cells.iter().map(|cell| width(cell)).max().unwrap_or(0);
        let left = rows.iter().map(|row| widest(&row[..1])).max().unwrap_or(0);
        let each = rows.iter().map(|row| widest(&row[1..])).max().unwrap_or(0) + 3;
        for row in &rows {
            write!(out, "\n{}{}", harmless(&row[0]), " ".repeat(left - width(&row[0])))?;
            for cell in &row[1..] {
                write!(out, "{}{}", " ".repeat(each - width(cell)), harmless(cell))?;
            }
        }
        Ok(())
    }
}

/// One line of progress.
impl fmt::Display for Attempt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let word = |pass| if pass { "pass" } else { "FAIL" };
        write!(out, "{} {} ({})", word(self.passed), self.id, self.contender)?;
        if self.judge.is_some() {
            write!(out, " [judge: {}]", verdict(self).map_or("no verdict", word))?;
        }
        if self.passed { Ok(()) } else { write!(out, ": {}", self.failures.join("; ")) }
    }
}

fn verdict(attempt: &Attempt) -> Option<bool> {
    attempt.judge.as_ref()?.pass
}

/// Such as `3/4`.
fn share(results: impl Iterator<Item = bool>) -> String {
    let results: Vec<bool> = results.collect();
    format!("{}/{}", results.iter().filter(|passed| **passed).count(), results.len())
}

fn count(attempts: &[&Attempt], test: fn(&Attempt) -> bool) -> String {
    attempts.iter().filter(|one| test(one)).count().to_string()
}

fn mean(attempts: &[&Attempt], value: fn(&Attempt) -> f64) -> f64 {
    attempts.iter().map(|one| value(one)).sum::<f64>() / attempts.len() as f64
}

/// The cases that never failed, which are the ones that a user can rely on.
fn every_time(attempts: &[&Attempt]) -> String {
    let mut cases = BTreeMap::new();
    for attempt in attempts {
        *cases.entry(&attempt.id).or_insert(true) &= attempt.passed;
    }
    share(cases.into_values())
}

/// A server that reports nothing must not look like the cheapest.
fn tokens(attempts: &[&Attempt]) -> String {
    let sum = |one: &Attempt| one.totals.prompt_tokens as f64 + one.totals.completion_tokens as f64;
    let (mean, gaps) =
        (mean(attempts, sum), attempts.iter().any(|a| a.totals.uncounted_replies > 0));
    match gaps {
        true if mean == 0.0 => "not reported".to_string(),
        true => format!("over {mean:.0}"),
        false => format!("{mean:.0}"),
    }
}

/// Chinese characters take two columns of a terminal.
fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(text)
}
