//! The full agent. Each line plugs in one lesson, and the loop is still the one in the core.
//! The numbers in the comments are the lessons.

use crate::{Parts, notes::NotesIfReadable, undo::Undo};
use lesson_budgets::{Budget, Budgeted};
use lesson_common::tokens::{estimate_text, estimate_tools};
use lesson_common::{StopFlag, interruptible, tool::wrap_all};
use lesson_compaction::Compaction;
use lesson_jail::{Approval, Question};
use lesson_retrieval::Embedder;
use lesson_shell::Shell;
use lesson_skills::Skills;
use lesson_streaming::Streaming;
use lesson_subagents::{Child, Inheritance, Progress, Subagents};
use lesson_tracing::Trace;
use miniagent::{Agent, Client, Config, Jail, Model, Registry, Result, config::bare_agent, guards};
use std::{path::Path, sync::Arc};

impl Parts {
    /// The agent of the whole course, its subagents and its shell. `watch` hears of the subagents.
    pub fn full_agent(
        &self,
        workspace: &Jail,
        stop: &StopFlag,
        approval: Approval,
        watch: impl Fn(&Child, Progress) -> Result<()> + Send + Sync + 'static,
    ) -> Result<(Agent, Subagents, Arc<Shell>)> {
        let rules = Inheritance {
            workspace: workspace.clone(),
            stop: stop.clone(),
            approval: with_diffs(approval, workspace),
            budget: match &self.budget {
                Some(budget) => budget.clone(),
                None => Budget::from_config(&self.config)?,
            },
        };
        let skills = Skills::load(workspace); // 19
        let mut subagents = self.subagents(rules.clone(), &skills, watch); // 22

        let (mut agent, shell) = self.worker(&rules, &skills, false)?;
        subagents.in_project = self.in_project;
        subagents.attach(&mut agent);
        self.toolset.check(&agent.tools)?;
        self.toolset.remove_the_rest(&mut agent.tools);

        let compaction = self.compaction(&agent, &rules.budget)?;
        self.remembered(compaction)?.attach(&mut agent); // 14
        rules.approval.recheck_in(&mut agent); // 7
        rules.budget.attach(&mut agent); // 11
        rules.stop.attach(&mut agent); // 8
        agent.hooks.push(Box::new(rules.approval)); // 7
        Ok((agent, subagents, shell))
    }

    /// Wherever a child works, it gets the parent's AGENTS.md and skills.
    fn subagents(
        &self,
        mut rules: Inheritance,
        skills: &Skills,
        watch: impl Fn(&Child, Progress) -> Result<()> + Send + Sync + 'static,
    ) -> Subagents {
        let mut parts = self.clone();
        parts.executor.watchers.clear();
        let skills = skills.clone();
        // They spend from the parent's budget, but whoever watches the parent does not hear of it.
        rules.budget = rules.budget.watched_by(|_, _| {});
        let parent = rules.clone();
        let build_child = move |folder: &Jail, stop: &StopFlag| {
            let rules =
                Inheritance { workspace: folder.clone(), stop: stop.clone(), ..parent.clone() };
            let (mut child, _) = parts.worker(&rules, &skills, true)?;
            parts.toolset.remove_the_rest(&mut child.tools);
            parts.compaction(&child, &rules.budget)?.attach(&mut child);
            Ok(child)
        };
        Subagents::new(rules, build_child, watch)
    }

    /// What a parent and its children have in common.
    fn worker(
        &self,
        rules: &Inheritance,
        skills: &Skills,
        is_child: bool,
    ) -> Result<(Agent, Arc<Shell>)> {
        let Inheritance { workspace, stop, .. } = rules;
        let mut config = self.config.clone();
        config.set("FILE_BASE_DIR", &workspace.root.to_string_lossy());
        let mut agent = bare_agent(&config, self.model(stop)?)?;
        let progress = self.progress.clone();
        guards::attach(&mut agent, move |label, text| progress(label, text));

        let folder = dunce::simplified(&workspace.root).display();
        let system = std::env::consts::OS;
        agent.system_prompt += &format!("\n\nSystem: {system}. Workspace: {folder}");
        agent.system_prompt += "\nGive paths relative to the workspace.";
        agent.system_prompt = skills.prompt(&agent.system_prompt); // 19

        let shell = self.add_tools(&mut agent.tools, &config, stop, skills)?;
        let mut addresses = lesson_web::add_tools(&mut agent.tools, &config, stop)?; // 20
        addresses.ignore_user = is_child;
        agent.hooks.push(Box::new(addresses));
        agent.tools.add(self.notes.clone()); // 3
        agent.hooks.push(Box::new(NotesIfReadable(self.clone())));
        let mut executor = self.executor.clone(); // 4
        if let Some(undo) = self.undo.clone() {
            executor.watchers.push(Undo::watcher(undo, workspace.clone()));
        }
        agent.executor = Box::new(executor);
        if let Some(folder) = config.get("TRACE_DIR") {
            let trace = Trace::create_in(Path::new(folder), &config)?;
            trace.attach(&mut agent, "function-calling"); // 10
        }
        (self.extend)(&mut agent, workspace);
        Ok((agent, shell))
    }

    fn model(&self, stop: &StopFlag) -> Result<Arc<dyn Model>> {
        let model: Arc<dyn Model> = match &self.model {
            Some(model) => model.clone(),
            None => Arc::new(Streaming::new(Client::new(&self.config)?, stop.clone())), // 8
        };
        match self.session.clone() {
            Some((store, id)) => Ok(Arc::new(Budgeted::new(model, store.meter(id)))),
            None => Ok(model),
        }
    }

    fn add_tools(
        &self,
        tools: &mut Registry,
        config: &Config,
        stop: &StopFlag,
        skills: &Skills,
    ) -> Result<Arc<Shell>> {
        let workspace = config.jail()?;
        lesson_tools::add_tools(tools); // 2
        lesson_documents::add_tools(tools, &workspace); // 17
        self.toolset.remove_the_rest(tools); // so that read_file points only to an offered tool
        lesson_workspace::add_tools(tools, &workspace); // 15
        lesson_retrieval::add_tools(tools, &workspace, self.embedder(stop)?); // 18
        lesson_skills::add_tools(tools, skills); // 19
        make_stoppable(tools, stop.clone()); // the tools below watch the flag themselves

        let shell = lesson_shell::add_tools(tools, config, stop)?; // 16
        let mcp_warnings = lesson_mcp::add_tools(tools, config, stop)?; // 21

        self.say_once("Shell", &shell.sandbox().to_string());
        for warning in mcp_warnings.iter().chain(&skills.warnings) {
            self.say_once("Warning", warning);
        }
        Ok(shell)
    }

    fn embedder(&self, stop: &StopFlag) -> Result<Option<Embedder>> {
        let Some(mut embedder) = Embedder::from_config(&self.config)? else { return Ok(None) };
        embedder.file = Some(self.embeddings.clone());
        embedder.stop = stop.clone();
        embedder.notify = self.progress.clone();
        Ok(Some(embedder))
    }

    /// Comes after the last tool, since their descriptions take up room. Summaries cost tokens too.
    fn compaction(&self, agent: &Agent, budget: &Budget) -> Result<Compaction> {
        let needed = estimate_tools(&agent.tools.specs()) + estimate_text(&agent.system_prompt);
        let room = u64::from(self.config.context_tokens()?);
        if self.model.is_none() && needed > room / 3 {
            let problem = format!("tools and instructions fill over a third of {room} tokens");
            let advice = "Give the model a longer context, and set CONTEXT_TOKENS to match";
            self.say_once("Warning", &format!("{problem}. {advice}"));
        }

        let model = Arc::new(Budgeted::new(agent.model.clone(), budget.clone()));
        let progress = self.progress.clone();
        Ok(Compaction::new(model, room)?.notify(move |text| progress("Compact", text)))
    }

    /// A session stores its summary, so that the next agent does not pay for it again.
    fn remembered(&self, compaction: Compaction) -> Result<Compaction> {
        let Some((store, id)) = self.session.clone() else { return Ok(compaction) };
        let compaction = compaction.resume(store.compaction(&id)?);
        Ok(compaction.on_summary(move |summary, _| store.save_compaction(&id, summary)))
    }
}

/// A search or a long PDF takes seconds. After a stop, nobody waits any longer for such a call.
fn make_stoppable(tools: &mut Registry, stop: StopFlag) {
    wrap_all(tools, move |tool, args| {
        // A write that was left behind would change a file after the user was told "stopped".
        if !tool.only_reads(args) {
            return tool.call(args);
        }
        let args = args.clone();
        interruptible(|| stop.check(), &mut |_| Ok(()), move |_| tool.call(&args))
    });
}

/// The same approval, with a diff in each question about a file (15), and with no question about
/// a call that a file tool or `exec` (16) would refuse.
fn with_diffs(approval: Approval, workspace: &Jail) -> Approval {
    let workspace = workspace.clone();
    approval.with_diff(move |question: &Question| {
        let folder = question.subagent.as_ref().map_or(&workspace, |child| &child.folder);
        lesson_shell::check(folder, &question.call)?;
        lesson_workspace::preview(folder, &question.call)
    })
}
