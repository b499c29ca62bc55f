//! The idea: record each thing as it happens, from two places.
//! A model wrapper sees every request, and a hook sees the tools.

use crate::{Entry, Record, Secrets, ending};
use lesson_common::{files::unused_path, lock};
use miniagent::{Agent, Config, Event, Hook, Model, OnText, Reply, Request, Result, Role};
use miniagent::{console::show, files, json};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Instant, UNIX_EPOCH};

/// Clones write to the same file. It is a [`Hook`], and [`Trace::model`] wraps a model.
#[derive(Clone)]
pub struct Trace {
    path: PathBuf,
    /// The lock keeps two threads' lines apart. `None` once a write has failed.
    file: Arc<Mutex<Option<File>>>,
    requests: Arc<AtomicU64>,
    secrets: Secrets,
    began: Instant,
}

impl Trace {
    /// Starts a new file that only its owner can read. The keys in `config` are kept out of it.
    pub fn create(path: &Path, config: &Config) -> Result<Trace> {
        let explain = |error| format!("cannot start {}: {error}", path.display());
        if path.exists() {
            return Err(explain("it exists already".into()).into());
        }
        let file = files::append(path).map_err(explain)?;

        let trace = Trace {
            path: path.to_path_buf(),
            file: Arc::new(Mutex::new(Some(file))),
            requests: Arc::default(),
            secrets: Secrets::of(config),
            began: Instant::now(),
        };

        let unix_ms = UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let model = config.get("LLM_MODEL").map(String::from);
        trace.write(Entry::Start { version: 1, unix_ms, model });
        Ok(trace)
    }

    /// Starts `trace-1.jsonl` in `folder`, or the first number that is free.
    pub fn create_in(folder: &Path, config: &Config) -> Result<Trace> {
        Trace::create(&unused_path(folder, "trace", ".jsonl"), config)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds the wrapper and the hook. `strategy` labels the calls, such as `function-calling`.
    pub fn attach(&self, agent: &mut Agent, strategy: &str) {
        agent.model = self.model(agent.model.clone(), strategy);
        agent.hooks.push(Box::new(self.clone()));
    }

    /// The same model, with its calls recorded. Put it next to the client, inside any wrapper
    /// that rewrites requests or asks twice, and it records what the server really saw.
    pub fn model(&self, inner: Arc<dyn Model>, strategy: &str) -> Arc<dyn Model> {
        Arc::new(Traced { inner, trace: self.clone(), strategy: strategy.to_string() })
    }

    /// The number for the next request: 1, 2, 3… even if several threads ask at once.
    pub fn next_number(&self) -> u64 {
        self.requests.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn note(&self, text: &str) {
        self.write(Entry::Note { text: text.to_string() });
    }

    /// Adds a record of what is happening now.
    pub fn write(&self, entry: Entry) {
        self.write_line(entry, None);
    }

    /// One line in one write, with no buffer, so a crash loses at most the line being written.
    fn write_line(&self, entry: Entry, started: Option<Instant>) {
        let mut slot = lock(&self.file);
        let Some(file) = slot.as_mut() else { return };

        let ms = |time: Instant| time.duration_since(self.began).as_millis() as u64;
        let record = Record { at_ms: ms(Instant::now()), started_ms: started.map(ms), entry };
        let mut line = json!(record);
        self.secrets.hide_in(&mut line);

        // A full disk must not end the task. But we write no more, so half a line stays the last.
        if let Err(error) = file.write_all(format!("{line}\n").as_bytes()) {
            show("Warning", &format!("{} ends here: {error}", self.path.display()));
            *slot = None;
        }
    }
}

struct Traced {
    inner: Arc<dyn Model>,
    trace: Trace,
    strategy: String,
}

impl Model for Traced {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let number = self.trace.next_number();
        let Request { messages, tools } = request.clone();
        let strategy = self.strategy.clone();
        self.trace.write(Entry::Request { number, strategy, messages, tools });

        let started = Instant::now();
        let result = self.inner.chat(request, on_text);
        let ms = started.elapsed().as_millis() as u64;

        let entry = match &result {
            Ok(reply) => {
                let Reply { message, usage, cut_short, .. } = reply.clone();
                Entry::Reply { number, ms, message, usage, cut_short }
            }
            Err(error) => Entry::NoReply { number, ms, error: error.to_string() },
        };
        self.trace.write(entry);
        result
    }
}

impl Hook for Trace {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Committed(messages) => {
                for message in messages {
                    if message.role == Role::User {
                        self.write(Entry::User { text: message.content.clone() });
                    }
                }
            }
            Event::Call(call) => self.write(Entry::Call {
                id: call.id.clone(),
                name: call.function.name.clone(),
                arguments: call.function.arguments.clone(),
            }),
            Event::Observed(call, observation) => {
                let entry = Entry::Result {
                    id: call.id.clone(),
                    name: call.function.name.clone(),
                    ms: observation.duration.as_millis() as u64,
                    ok: observation.ok,
                    text: observation.text.clone(),
                };
                self.write_line(entry, observation.started);
            }
            Event::Finished(outcome) => {
                let (name, text) = ending(outcome);
                self.write(Entry::End { outcome: name.to_string(), text });
            }
            Event::Plan(steps) => self.note(&format!("Plan:\n{}", steps.join("\n"))),
            Event::Warning(text) => self.note(&format!("Warning: {text}")),
            Event::Cleared => self.note("The conversation was cleared."),
            _ => {}
        }
        Ok(())
    }
}
