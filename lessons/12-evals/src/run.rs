//! The harness: every case, for every contender, several times, each from a clean start.

use crate::dataset::category;
use crate::{Attempt, Case, Dataset, Judge, Summary, judge::fingerprints, rules};
use lesson_tracing::{Entry, Recording, Secrets, Trace, ending};
use miniagent::{Agent, Config, Memory, Model, Result, Value, files, json};
use std::{fs, path::Path, path::PathBuf, sync::Arc, time::Instant};

/// The settings that can change a score. They are listed by name, so no other secret can slip in.
const SETTINGS: &str = "LLM_MODE LLM_LOCAL_URL LLM_REMOTE_URL LLM_MODEL LLM_THINK_MODE \
    LLM_EXTRA_BODY LLM_TIMEOUT MAX_STEPS USE_PLANNER SEARCH_URL SHELL_SANDBOX WEB_SCOPE MCP_CONFIG";

/// After this many attempts in a row with no reply at all, the server is down, not the score.
const SILENT_ATTEMPTS: usize = 3;

type Build = dyn Fn(&Config, Arc<dyn Model>) -> Result<Agent>;

/// One way to build the agent: a strategy, a prompt, a set of tools.
pub struct Contender {
    name: String,
    model: Arc<dyn Model>,
    build: Box<Build>,
}

impl Contender {
    /// `build` is called for every attempt, with settings that name a fresh workspace and with
    /// `model` inside a trace. The core's `standard_agent` is such a function.
    pub fn new(
        name: &str,
        model: Arc<dyn Model>,
        build: impl Fn(&Config, Arc<dyn Model>) -> Result<Agent> + 'static,
    ) -> Contender {
        Contender { name: name.to_string(), model, build: Box::new(build) }
    }
}

#[non_exhaustive]
pub struct Eval {
    pub dataset: Dataset,
    pub contenders: Vec<Contender>,
    /// A model answers differently each time, so one attempt says little.
    pub repeats: u32,
    pub judge: Option<Judge>,
    config: Config,
}

impl Eval {
    pub fn new(dataset: Dataset, config: &Config, contenders: Vec<Contender>) -> Eval {
        Eval { dataset, contenders, repeats: 1, judge: None, config: config.clone() }
    }

    /// The first of `run-1`, `run-2`… that is not yet in `parent`.
    pub fn next_folder(parent: &Path) -> PathBuf {
        let mut folders = (1..).map(|number| parent.join(format!("run-{number}")));
        folders.find(|folder| !folder.exists()).unwrap_or_default()
    }

    /// Makes `folder` and fills it. `progress` is given a line after each attempt.
    pub fn run(&self, folder: &Path, mut progress: impl FnMut(&str)) -> Result<Summary> {
        self.start(folder)?;
        let total = self.dataset.cases().len() * self.contenders.len() * self.repeats as usize;
        let model = self.config.get("LLM_MODEL").unwrap_or("not named");
        let (mut summary, mut silent) = (Summary::new(model, total), 0);
        // Contenders take turns, so a server that slows down in the evening slows them all.
        for repeat in 1..=self.repeats {
            for case in self.dataset.cases() {
                for contender in &self.contenders {
                    let (attempt, replied) = self.attempt(case, contender, repeat, folder)?;
                    progress(&format!("{}/{total} {attempt}", summary.attempts.len() + 1));
                    let last_words = attempt.answer.clone();
                    summary.attempts.push(attempt);
                    summary.save(folder)?; // every time, so that Ctrl-C loses one attempt at most
                    silent = if replied { 0 } else { silent + 1 };
                    if silent == SILENT_ATTEMPTS {
                        return Err(format!("the model is not replying: {last_words}").into());
                    }
                }
            }
        }
        Ok(summary)
    }

    /// Records what is about to be measured.
    fn start(&self, folder: &Path) -> Result<()> {
        let names: Vec<&String> = self.contenders.iter().map(|one| &one.name).collect();
        for (place, name) in names.iter().enumerate() {
            if names[..place].contains(name) || crate::case::inside(name).is_err() {
                return Err(format!("{name:?}: give each contender a plain name of its own").into());
            }
        }
        if names.is_empty() || self.repeats == 0 {
            return Err("there is nothing to run: no contender, or no repeats".into());
        }
        fs::create_dir_all(folder.parent().unwrap_or(folder))?;
        let made = fs::create_dir(folder); // fails if it is there: an earlier run is evidence
        made.map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
        self.dataset.save(&folder.join("dataset"))?;
        let ids: Vec<&String> = self.dataset.cases().iter().map(|case| &case.id).collect();
        let mut settings = json!({"contenders": names, "repeats": self.repeats, "cases": ids,
            "judge": self.judge.as_ref().map(|judge| &judge.client.model)});
        for name in SETTINGS.split_whitespace() {
            settings[name] = json!(self.config.get(name));
        }
        files::replace(&folder.join("settings.json"), &format!("{:#}\n", self.hidden(settings)))
    }

    /// Also returns whether the model replied at all.
    fn attempt(
        &self,
        case: &Case,
        contender: &Contender,
        repeat: u32,
        run_folder: &Path,
    ) -> Result<(Attempt, bool)> {
        let folder = run_folder.join("cases").join(&case.id);
        let folder = folder.join(format!("{}-{repeat}", contender.name));
        let workspace = folder.join("workspace");
        self.dataset.set_up(case, &workspace)?;
        let before = fingerprints(&workspace);
        let trace = Trace::create(&folder.join("trace.jsonl"), &self.config)?;
        let mut agent = self.fresh_agent(contender, &workspace, &trace)?;

        let started = Instant::now();
        let (outcome, answer) = ending(&agent.run(&case.prompt));
        let ms = started.elapsed().as_millis() as u64;
        let tools = agent.tools.by_name.keys().cloned().collect::<Vec<_>>();
        drop(agent); // which ends any command that it left running, before we look at the files

        let recording = Recording::open(trace.path())?;
        recording.export(trace.path())?;
        let tools_called = tools_called(&recording);
        let mut failures = rules::failures(case, &answer, &tools_called, &workspace);
        for name in case.expected_tools.iter().filter(|name| !tools.contains(name)) {
            failures.insert(0, format!("this agent has no tool named {name}"));
        }
        if outcome != "answered" {
            failures.insert(0, format!("{outcome}: {answer}"));
        }
        let grade = |judge: &Judge| judge.grade(&case.prompt, &answer, &workspace, &before);
        let attempt = Attempt {
            id: case.id.clone(),
            category: category(case).to_string(),
            contender: contender.name.clone(),
            repeat,
            passed: failures.is_empty(),
            failures,
            judge: self.judge.as_ref().map(grade),
            outcome: outcome.to_string(),
            answer,
            tools_called,
            totals: recording.totals(),
            ms,
        };
        let result = self.hidden(json!(attempt));
        files::replace(&folder.join("result.json"), &format!("{result:#}\n"))?;
        let replied =
            recording.records.iter().any(|line| matches!(line.entry, Entry::Reply { .. }));
        Ok((serde_json::from_value(result)?, replied))
    }

    /// Nothing is left from the case before, or the order of the cases would change the score.
    fn fresh_agent(&self, contender: &Contender, workspace: &Path, trace: &Trace) -> Result<Agent> {
        let mut config = self.config.clone();
        config.set("FILE_BASE_DIR", &workspace.to_string_lossy());
        config.set("MEMORY_PATH", "");
        let model = trace.model(contender.model.clone(), &contender.name);
        let mut agent = (contender.build)(&config, model)?;
        agent.memory = Memory::default();
        agent.hooks.push(Box::new(trace.clone()));
        Ok(agent)
    }

    fn hidden(&self, mut value: Value) -> Value {
        Secrets::of(&self.config).hide_in(&mut value);
        value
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
