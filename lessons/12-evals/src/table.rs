//! A summary as a table: a column for each contender, and a row for each category and total.

use crate::{Attempt, Summary};
use miniagent::console::harmless;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
// Chinese characters take two columns of a terminal, so `len` would not do.
use unicode_width::UnicodeWidthStr;

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let done = self.attempts.len();
        write!(out, "Model: {}. Attempts: {done} of {}.", harmless(&self.model), self.planned)?;

        let rows = rows(self);
        let widest_label = rows.iter().map(|row| row.label.width()).max().unwrap_or(0);
        let cells = rows.iter().flat_map(|row| &row.cells);
        let widest_cell = cells.map(|cell| cell.width()).max().unwrap_or(0);

        for row in &rows {
            let padding = " ".repeat(widest_label - row.label.width());
            write!(out, "\n{}{padding}", harmless(&row.label))?;
            for cell in &row.cells {
                let padding = " ".repeat(3 + widest_cell - cell.width());
                write!(out, "{padding}{}", harmless(cell))?;
            }
        }
        Ok(())
    }
}

struct Row {
    label: String,
    cells: Vec<String>,
}

fn rows(summary: &Summary) -> Vec<Row> {
    let mut columns: BTreeMap<&str, Vec<&Attempt>> = BTreeMap::new();
    let mut categories = BTreeSet::new();
    for attempt in &summary.attempts {
        columns.entry(&attempt.contender).or_default().push(attempt);
        categories.insert(&attempt.category);
    }

    // `cell` works out one contender's entry from that contender's attempts.
    let row = |label: &str, cell: &dyn Fn(&[&Attempt]) -> String| Row {
        label: label.to_string(),
        cells: columns.values().map(|attempts| cell(attempts)).collect(),
    };

    let mut rows = vec![row("", &|all| all[0].contender.clone())];
    for category in categories {
        rows.push(row(category, &|all| passed_in(category, all)));
    }
    rows.push(row("PASSED", &|all| share(all.iter().map(|one| one.passed))));

    if summary.attempts.iter().any(|one| one.repeat > 1) {
        rows.push(row("passed every time", &every_time));
    }
    if summary.attempts.iter().any(|one| one.judge.is_some()) {
        let disagreed = |one: &Attempt| one.verdict() == Some(!one.passed);
        rows.push(row("judge passed", &|all| share(all.iter().filter_map(|one| one.verdict()))));
        rows.push(row("judge disagreed", &|all| count(all, disagreed)));
        rows.push(row("judge gave no verdict", &|all| count(all, |one| one.verdict().is_none())));
    }

    rows.push(row("ended with no answer", &|all| count(all, |one| one.outcome != "answered")));
    rows.push(row("tokens per attempt", &tokens));
    rows.push(row("ms per attempt", &|all| format!("{:.0}", mean(all, |one| one.ms))));
    rows
}

fn passed_in(category: &str, attempts: &[&Attempt]) -> String {
    let in_category = attempts.iter().filter(|one| one.category == category);
    share(in_category.map(|one| one.passed))
}

/// The cases that never failed, which are the ones that a user can rely on.
fn every_time(attempts: &[&Attempt]) -> String {
    let mut cases = BTreeMap::new();
    for attempt in attempts {
        let always_passed = cases.entry(&attempt.id).or_insert(true);
        *always_passed = *always_passed && attempt.passed;
    }
    share(cases.into_values())
}

/// A server that reports nothing must not look like the cheapest.
fn tokens(attempts: &[&Attempt]) -> String {
    let sent = mean(attempts, |one| one.totals.prompt_tokens);
    let tokens = sent + mean(attempts, |one| one.totals.completion_tokens);

    if attempts.iter().all(|one| one.totals.uncounted_replies == 0) {
        format!("{tokens:.0}")
    } else if tokens > 0.0 {
        format!("over {tokens:.0}")
    } else {
        "not reported".to_string()
    }
}

/// Such as `3/4`.
fn share(results: impl Iterator<Item = bool>) -> String {
    let results: Vec<bool> = results.collect();
    let passes = results.iter().filter(|passed| **passed).count();
    format!("{passes}/{}", results.len())
}

fn count(attempts: &[&Attempt], test: fn(&Attempt) -> bool) -> String {
    attempts.iter().filter(|one| test(one)).count().to_string()
}

fn mean(attempts: &[&Attempt], value: fn(&Attempt) -> u64) -> f64 {
    let total: f64 = attempts.iter().map(|one| value(one) as f64).sum();
    total / attempts.len() as f64
}
