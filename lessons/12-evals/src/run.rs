//! The idea: every case, for every contender, several times, each from a clean start.

use crate::{Attempt, Case, Contender, Dataset, Judge, Summary};
use crate::{case::inside, changes::Snapshot, dataset::category, folder, rules};
use lesson_tracing::{Entry, Recording, Trace, ending};
use miniagent::{Config, Jail, Result, json};
use std::{path::Path, time::Instant};

/// After this many attempts in a row with no reply at all, we take the server to be down.
const SILENT_ATTEMPTS: usize = 3;

#[non_exhaustive]
pub struct Eval {
    pub dataset: Dataset,
    pub contenders: Vec<Contender>,
    /// A model answers differently each time, so one attempt says little.
    pub repeats: u32,
    pub judge: Option<Judge>,
    pub(crate) config: Config,
}

impl Eval {
    pub fn new(dataset: Dataset, config: &Config, contenders: Vec<Contender>) -> Eval {
        Eval { dataset, contenders, repeats: 1, judge: None, config: config.clone() }
    }

    /// The contenders' names. Each becomes the name of a folder.
    fn names(&self) -> Result<Vec<&String>> {
        let mut names = Vec::new();
        for Contender { name, .. } in &self.contenders {
            if names.contains(&name) || inside(name).is_err() {
                return Err(format!("{name:?}: give each contender a plain name of its own").into());
            }
            names.push(name);
        }
        if names.is_empty() || self.repeats == 0 {
            return Err("there is nothing to run: no contender, or no repeats".into());
        }
        Ok(names)
    }

    /// Makes `folder` and fills it. `progress` is given a line after each attempt.
    pub fn run(&self, folder: &Path, mut progress: impl FnMut(&str)) -> Result<Summary> {
        let judge = self.judge.as_ref().map(|judge| &judge.name);
        let settings =
            json!({"contenders": self.names()?, "repeats": self.repeats, "judge": judge});
        folder::create(folder, &self.dataset, settings, &self.config)?;

        let total = self.dataset.cases().len() * self.contenders.len() * self.repeats as usize;
        let model = self.config.get("LLM_MODEL").unwrap_or("not named").to_string();
        let mut summary = Summary { version: 1, model, planned: total, attempts: Vec::new() };
        let mut silent = 0;

        // Contenders take turns, so a server that slows down in the evening slows them all.
        for repeat in 1..=self.repeats {
            for case in self.dataset.cases() {
                for contender in &self.contenders {
                    let (attempt, replied) = self.attempt(case, contender, repeat, folder)?;
                    summary.attempts.push(attempt.clone());
                    progress(&format!("{}/{total} {attempt}", summary.attempts.len()));

                    // Saved every time, so that Ctrl-C loses one attempt at most.
                    summary.save(folder)?;

                    silent = if replied { 0 } else { silent + 1 };
                    if silent == SILENT_ATTEMPTS {
                        return Err(format!("the model is not replying: {}", attempt.answer).into());
                    }
                }
            }
        }
        Ok(summary)
    }

    /// Sets up, runs and checks one case. Also returns whether the model replied at all.
    fn attempt(
        &self,
        case: &Case,
        contender: &Contender,
        repeat: u32,
        run_folder: &Path,
    ) -> Result<(Attempt, bool)> {
        let name = format!("{}-{repeat}", contender.name);
        let folder = run_folder.join("cases").join(&case.id).join(name);

        // Set up: new files, a new trace and a new agent.
        let workspace = folder.join("workspace");
        self.dataset.set_up(case, &workspace)?;
        let before = Snapshot::of(&Jail::new(&workspace)?);
        let trace = Trace::create(&folder.join("trace.jsonl"), &self.config)?;
        let mut agent = contender.fresh_agent(&self.config, &workspace, &trace)?;
        let mut failures = rules::missing_tools(case, &agent.tools);

        // Run. Dropping the agent ends any command that it left running.
        let started = Instant::now();
        let (outcome, answer) = ending(&agent.run(&case.prompt));
        let ms = started.elapsed().as_millis() as u64;
        drop(agent);

        // Check. The trace says which tools ran, and the workspace shows what they did.
        let recording = Recording::open(trace.path())?;
        recording.export(trace.path())?;
        let tools_called = tools_called(&recording);
        failures.extend(rules::failures(case, &answer, &tools_called, &workspace));
        if outcome != "answered" {
            failures.insert(0, format!("{outcome}: {answer}"));
        }
        let verdict = self.judge.as_ref().map(|judge| judge.grade(&case.prompt, &answer, &before));

        let attempt = Attempt {
            id: case.id.clone(),
            category: category(case).to_string(),
            contender: contender.name.clone(),
            repeat,
            passed: failures.is_empty(),
            failures,
            judge: verdict,
            outcome: outcome.to_string(),
            answer,
            tools_called,
            totals: recording.totals(),
            ms,
        };
        let attempt = folder::save_attempt(attempt, &folder, &self.config)?;
        let replied = recording.records.iter().any(|one| matches!(one.entry, Entry::Reply { .. }));
        Ok((attempt, replied))
    }
}

fn tools_called(recording: &Recording) -> Vec<String> {
    let mut names = Vec::new();
    for record in &recording.records {
        if let Entry::Result { name, .. } = &record.entry {
            names.push(name.clone());
        }
    }
    names
}
