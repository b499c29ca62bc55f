//! The choices that hold for every agent in one program. assemble.rs builds agents from them.

use crate::{SessionId, Store, toolset::Toolset, undo::Undo};
use lesson_budgets::Budget;
use lesson_common::{StopFlag, lock};
use lesson_executor::Parallel;
use lesson_jail::Approval;
use lesson_memory::Notes;
use miniagent::{Agent, Config, Jail, Model, Result};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Finding, reading, editing and testing take a step each, so the core's ten are too few.
const DEFAULT_STEPS: &str = "50";

/// Gets a label and a line.
type Tell = dyn Fn(&str, &str) + Send + Sync;
type Extend = dyn Fn(&mut Agent, &Jail) + Send + Sync;

/// What every agent in one program is built from.
#[derive(Clone)]
pub struct Parts {
    pub config: Config,
    /// `None` is the real model that the settings name.
    pub(crate) model: Option<Arc<dyn Model>>,
    /// `None` gives each agent a new one. A server sets it, since it may build an agent again.
    pub budget: Option<Budget>,
    /// A server adds its watcher here. Subagents do not get the watchers.
    pub executor: Parallel,
    pub(crate) notes: Notes,
    pub(crate) embeddings: PathBuf,
    pub(crate) toolset: Toolset,
    pub(crate) extend: Arc<Extend>,
    /// Hears why a run is slow, such as a summary or a retry. The default is `notify`.
    pub progress: Arc<Tell>,
    /// Where the summary and the count of tokens are kept, if anywhere.
    pub(crate) session: Option<(Store, SessionId)>,
    pub(crate) undo: Option<Arc<Mutex<Undo>>>,
    /// Whether the workspace is a folder that the user chose.
    pub(crate) in_project: bool,
    notify: fn(&str, &str),
    said: Arc<Mutex<HashSet<String>>>,
}

impl Parts {
    /// Give a `model` to use it in place of the real one. All sessions share `notes.md` in `data`.
    /// `notify` gets a label and a line whenever the user should be told something: pass
    /// [`miniagent::console::show`].
    pub fn new(
        config: &Config,
        model: Option<Arc<dyn Model>>,
        data: &Path,
        notify: fn(&str, &str),
    ) -> Result<Parts> {
        let mut config = config.clone();
        config.set("MEMORY_PATH", ""); // the database replaces memory.json
        if config.get("MAX_STEPS").is_none() {
            config.set("MAX_STEPS", DEFAULT_STEPS);
        }

        Ok(Parts {
            toolset: Toolset::from_config(&config),
            config,
            model,
            budget: None,
            executor: Parallel::new(4),
            notes: Notes::unchecked(&data.join("notes.md")),
            embeddings: data.join("embeddings.jsonl"),
            extend: Arc::new(|_, _| {}),
            progress: Arc::new(notify),
            session: None,
            undo: None,
            in_project: false,
            notify,
            said: Arc::default(),
        })
    }

    /// A copy that gives each new agent and its workspace to `extend`, to add tools and hooks of
    /// your own. Subagents get them too, and approval covers them.
    pub fn extended(&self, extend: impl Fn(&mut Agent, &Jail) + Send + Sync + 'static) -> Parts {
        Parts { extend: Arc::new(extend), ..self.clone() }
    }

    /// The full agent in a folder that is thrown away: to look at, and to find bad settings early.
    pub fn rehearse(&self) -> Result<Agent> {
        let mut parts = self.clone();
        parts.config.set("TRACE_DIR", "");

        let scratch = tempfile::tempdir()?;
        let workspace = Jail::new(scratch.path())?;
        let stop = StopFlag::default();
        let (agent, ..) = parts.full_agent(&workspace, &stop, Approval::nobody(), |_, _| Ok(()))?;
        Ok(agent)
    }

    /// A server builds many agents, and each would have the same things to say.
    pub(crate) fn say_once(&self, label: &str, text: &str) {
        let is_new = lock(&self.said).insert(text.to_string());
        if is_new {
            (self.notify)(label, text);
        }
    }
}
