//! The full agent. Each line plugs in one lesson, and the loop is still the one in the core.

use crate::stoppable;
use lesson_budgets::{Budget, Budgeted, estimate_tools};
use lesson_compaction::Compaction;
use lesson_executor::Parallel;
use lesson_jail::Approval;
use lesson_loop::RepeatGuard;
use lesson_memory::Notes;
use lesson_streaming::{StopFlag, Streaming};
use lesson_subagents::{Child, Inheritance, Progress, Subagents};
use lesson_tracing::Trace;
use miniagent::{Agent, Config, Jail, Model, Result};
use miniagent::{config::standard_agent, model::client::Client};
use std::sync::{Arc, Mutex};
use std::{collections::HashSet, path::Path};

/// What every agent in one program is built from.
#[derive(Clone)]
pub struct Parts {
    config: Config,
    /// `None` is the real model that the settings name.
    model: Option<Arc<dyn Model>>,
    /// `None` gives each agent a new one.
    budget: Option<Budget>,
    notes: Notes,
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
        config.set("MEMORY_PATH", ""); // the database takes over from memory.json
        let notes = Notes::open(&data.join("notes.md"))?;
        Ok(Parts { config, model, budget: None, notes, notify, said: Arc::default() })
    }

    /// A copy whose agents all spend from one new budget, so that building a session's agent again
    /// does not refill it.
    pub fn with_one_budget(&self) -> Result<Parts> {
        Ok(Parts { budget: Some(Budget::from_config(&self.config)?), ..self.clone() })
    }

    /// The agent of the whole course, and its subagents. `watch` hears the news of those.
    pub fn full_agent(
        &self,
        workspace: &Jail,
        stop: &StopFlag,
        approval: Approval,
        watch: impl Fn(&Child, Progress) -> Result<()> + Send + Sync + 'static,
    ) -> Result<(Agent, Subagents)> {
        let budget = match &self.budget {
            Some(budget) => budget.clone(),
            None => Budget::from_config(&self.config)?,
        };
        let (parts, shared) = (self.clone(), budget.clone());
        let build_child = move |folder: &Jail, stop: &StopFlag| {
            let mut child = parts.worker(folder, stop)?;
            parts.add_compaction(&mut child, &shared)?;
            Ok(child)
        };
        let (workspace, stop) = (workspace.clone(), stop.clone());
        let rules = Inheritance { workspace, stop, approval, budget };
        let subagents = Subagents::new(rules.clone(), build_child, watch);

        let mut agent = self.worker(&rules.workspace, &rules.stop)?;
        subagents.attach(&mut agent); // 22
        self.add_compaction(&mut agent, &rules.budget)?; // 14
        rules.budget.attach(&mut agent); // 11
        rules.stop.attach(&mut agent); // 8
        agent.hooks.push(Box::new(rules.approval)); // 7
        Ok((agent, subagents))
    }

    /// What a parent and its children have in common. The numbers are the lessons.
    fn worker(&self, workspace: &Jail, stop: &StopFlag) -> Result<Agent> {
        let mut config = self.config.clone();
        config.set("FILE_BASE_DIR", &workspace.root.to_string_lossy());
        let model: Arc<dyn Model> = match &self.model {
            Some(model) => model.clone(),
            None => Arc::new(Streaming::new(Client::new(&config)?, stop.clone())), // 8
        };
        let mut agent = standard_agent(&config, model)?;

        let tools = &mut agent.tools;
        lesson_tools::add_tools(tools); // 2
        lesson_workspace::add_tools(tools, workspace); // 15
        lesson_documents::add_tools(tools, workspace); // 17
        lesson_retrieval::add_tools(tools, workspace); // 18
        stoppable::wrap_all(tools, stop); // the tools below watch the flag themselves
        let sandbox = lesson_shell::add_tools(tools, &config, stop)?; // 16
        lesson_web::add_tools(tools, &config, stop)?; // 20
        let mut warnings = lesson_mcp::add_tools(tools, &config, stop)?; // 21
        warnings.extend(lesson_skills::install(&mut agent, workspace)); // 19

        self.notes.add_to(&mut agent); // 3
        agent.executor = Box::new(Parallel::new(4)); // 4
        agent.hooks.push(Box::new(RepeatGuard::default())); // 5
        if let Some(folder) = config.get("TRACE_DIR") {
            let trace = Trace::create_in(Path::new(folder), &config)?;
            trace.attach(&mut agent, "function-calling"); // 10
        }
        self.say_once("Shell", &sandbox.to_string());
        warnings.iter().for_each(|warning| self.say_once("Warning", warning));
        Ok(agent)
    }

    /// Comes after the last tool, since their descriptions take up room. Summaries cost tokens too.
    fn add_compaction(&self, agent: &mut Agent, budget: &Budget) -> Result<()> {
        let needed = estimate_tools(&agent.tools.specs());
        let room = u64::from(self.config.positive("CONTEXT_TOKENS", "4096")?);
        if self.model.is_none() && needed > room / 2 {
            let advice = "Give the model a longer context, and set CONTEXT_TOKENS to match";
            self.say_once(
                "Warning",
                &format!("the tools fill over half of {room} tokens. {advice}"),
            );
        }
        let model = Arc::new(Budgeted::new(agent.model.clone(), budget.clone()));
        let notify = self.notify;
        Compaction::new(model, room)?.notify(move |text| notify("Compact", text)).attach(agent);
        Ok(())
    }

    /// The full agent in a folder that is thrown away: to look at, and to find bad settings early.
    pub fn rehearse(&self) -> Result<Agent> {
        let (mut parts, scratch) = (self.clone(), tempfile::tempdir()?);
        parts.config.set("TRACE_DIR", "");
        let (workspace, stop) = (Jail::new(scratch.path())?, StopFlag::default());
        Ok(parts.full_agent(&workspace, &stop, Approval::nobody(), |_, _| Ok(()))?.0)
    }

    /// A server builds many agents, and each would have the same things to say.
    fn say_once(&self, label: &str, text: &str) {
        if self.said.lock().is_ok_and(|mut said| said.insert(text.to_string())) {
            (self.notify)(label, text);
        }
    }
}
