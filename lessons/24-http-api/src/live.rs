//! One session while the server runs. Its agent blocks, so each run gets a thread of its own.
//! Everything here may wait for a lock or the database.

use crate::journal::Journal;
use crate::questions::Questions;
use crate::relay::Relay;
use crate::run::{Run, Task};
use crate::{ApiError, Options, error::ApiResult, turn};
use lesson_common::{StopFlag, lock};
use lesson_jail::Approval;
use lesson_sessions::{Claim, Parts, Session};
use lesson_shell::Shell;
use lesson_subagents::{Phase, Progress, Subagents};
use miniagent::{Outcome, Result, Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{Builder, JoinHandle};
use std::time::Instant;

pub struct Live {
    pub journal: Arc<Journal>,
    pub questions: Arc<Questions>,
    /// Kept here, so that "always" outlasts an agent that is unloaded.
    pub approval: Approval,
    parts: Parts,
    log: fn(&str, &str),
    stop: StopFlag,
    slot: Mutex<Slot>,
}

#[derive(Default)]
pub struct Slot {
    /// The agent between runs. A run moves it to its thread, so no other can touch it.
    session: Option<Session>,
    /// These can be cancelled while the agent is away.
    pub subagents: Option<Subagents>,
    /// The agent owns this, so that its commands end when it is dropped.
    pub shell: Weak<Shell>,
    pub under_way: Option<Arc<Run>>,
    pub closed: bool,
    last_run_ended: Option<Instant>,
    worker: Option<JoinHandle<()>>,
}

impl Slot {
    /// `None` unless the agent is here, with no command running and no subagent to hear from.
    pub fn idle_since(&self) -> Option<Instant> {
        let children = self.session.as_ref()?.subagents.list();
        let settled = children.iter().all(|one| one.delivered || one.phase == Phase::Cancelled);
        self.last_run_ended.filter(|_| settled && self.commands().is_empty())
    }

    /// The commands that are still running, as the API shows them.
    pub fn commands(&self) -> Vec<Value> {
        let running = self.shell.upgrade().map(|shell| shell.running()).unwrap_or_default();
        running.iter().map(|(id, line)| json!({"id": id, "command": line})).collect()
    }
}

impl Live {
    /// The agent is not built until the first message, so reading a session costs little.
    pub fn new(journal: Journal, parts: &Parts, options: &Options) -> Result<Arc<Live>> {
        let journal = Arc::new(journal);
        let stop = StopFlag::default();

        let questions = Arc::new(Questions::new(journal.clone(), stop.clone()));
        let asked = questions.clone();
        let approval = match options.yes {
            true => Approval::yes(),
            false => Approval::new(move |question| asked.ask(question)),
        };

        let told = journal.clone();
        let mut parts = parts.clone();
        parts.progress = Arc::new(move |_, message| {
            let _ = told.tell("progress", json!({"message": message}));
        });
        Relay(journal.clone()).watch_calls(&mut parts, &stop)?;
        let slot = Mutex::default();
        Ok(Arc::new(Live { journal, questions, approval, parts, log: options.log, stop, slot }))
    }

    /// Starts a run that a person asked for, and returns at once.
    pub fn start(self: &Arc<Live>, task: Task) -> ApiResult<Arc<Run>> {
        let mut slot = self.free_slot()?;
        self.stop.reset();
        self.questions.attended.store(!task.cannot_ask, SeqCst);
        Ok(self.launch(&mut slot, task)?)
    }

    /// See [`Session::undo`]. An agent that was not loaded is built for this, and dropped again.
    pub fn undo(self: &Arc<Live>) -> ApiResult<String> {
        Ok(match &mut self.free_slot()?.session {
            Some(session) => session.undo()?,
            None => self.open()?.undo()?,
        })
    }

    /// Says whether there was anything to stop. The threads notice within a moment.
    pub fn stop(&self) -> bool {
        // With the lock held, a run cannot start and reset the flag halfway through this.
        let slot = self.slot();
        let had_commands = !slot.commands().is_empty();
        self.stop.stop();
        let had_children = slot.subagents.as_ref().is_some_and(Subagents::cancel_all);
        had_children || had_commands || slot.under_way.is_some()
    }

    /// Lets no more runs start, and stops the one under way.
    pub fn begin_closing(&self) {
        self.slot().closed = true;
        self.stop();
    }

    /// Stops everything, waits until it has, and drops the agent with any commands it left running.
    pub fn close(&self) {
        self.begin_closing();
        let worker = self.slot().worker.take();
        let _ = worker.map(JoinHandle::join);
        let session = self.slot().session.take();
        let subagents = self.slot().subagents.take();
        subagents.inspect(Subagents::shut_down);
        drop(session);
    }

    /// Drops the agent if it is idle. The next message builds another from the database.
    pub fn unload(&self) {
        let mut slot = self.slot();
        if slot.idle_since().is_some() {
            let agent = (slot.session.take(), slot.subagents.take());
            // Its programs take a moment to end, and nobody should wait for the lock meanwhile.
            drop(slot);
            drop(agent);
        }
    }

    /// No run starts or ends while this is held.
    pub fn slot(&self) -> MutexGuard<'_, Slot> {
        lock(&self.slot)
    }

    fn free_slot(&self) -> ApiResult<MutexGuard<'_, Slot>> {
        let slot = self.slot();
        if slot.closed || slot.under_way.is_some() {
            let advice = "this session is still working. Wait for it, or stop it";
            return Err(ApiError::new("SESSION_BUSY", advice));
        }
        Ok(slot)
    }

    fn launch(self: &Arc<Live>, slot: &mut Slot, task: Task) -> Result<Arc<Run>> {
        let journal = &self.journal;
        let claim = journal.store.claim(&journal.id)?;
        let run = Arc::new(Run::new(task, journal.store.last_message_id(&journal.id)?));
        journal.begin(&run)?;

        let (live, shared) = (self.clone(), run.clone());
        let session = slot.session.take();
        slot.worker = Some(Builder::new().spawn(move || live.work(session, shared, claim))?);
        slot.under_way = Some(run.clone());
        Ok(run)
    }

    /// The worker thread. Whatever happens in it, the run ends and the session is free again.
    fn work(self: Arc<Live>, mut session: Option<Session>, run: Arc<Run>, claim: Claim) {
        let ending = catch_unwind(AssertUnwindSafe(|| self.run_agent(&mut session, &run)));
        let ending = ending.unwrap_or_else(|_| {
            // It may be half changed, so the next run builds another from the database.
            session.take().inspect(|session| session.subagents.shut_down());
            Err("the agent crashed. Its finished steps are saved: try again".into())
        });
        if let Err(error) = &ending {
            self.log_error(&json!(error).to_string());
        }

        // Under one lock, so that a client who hears `done` never finds this run still going.
        let mut slot = self.slot();
        slot.session = session;
        slot.under_way = None;
        slot.last_run_ended = Some(Instant::now());
        if let Err(error) = self.journal.end(&run, ending) {
            self.log_error(&format!("could not store how the run ended: {error}"));
        }
        drop(claim);
        self.resume(&mut slot);
    }

    fn run_agent(self: &Arc<Live>, kept: &mut Option<Session>, run: &Run) -> ApiResult<Value> {
        let is_new = kept.is_none();
        let session = match kept {
            Some(session) => session,
            None => kept.insert(self.open()?),
        };
        self.slot().subagents = Some(session.subagents.clone());
        self.slot().shell = Arc::downgrade(&session.shell);

        // After a stop while its MCP servers were starting, this agent would never have them.
        let half_built = is_new && self.stop.is_stopped();
        let mut outcome = match &run.task {
            Task { is_waiting: true, .. } => session.go_on(),
            Task { resumed: true, message, .. } => session.resume(message),
            Task { message, .. } => session.turn(message),
        };
        kept.take_if(|_| half_built);

        if matches!(outcome, Outcome::Stopped(_)) && self.slot().closed {
            outcome = Outcome::Stopped("the server closed this chat".to_string());
        }
        turn::reply(&self.journal.id, run, &outcome)
    }

    /// Tried whenever a child or a run ends. Whichever comes second finds both a result and an idle
    /// agent, so no result is missed.
    fn resume(self: &Arc<Live>, slot: &mut Slot) {
        let Some(session) = slot.session.as_ref().filter(|_| !slot.closed) else { return };
        let Some(message) = session.subagents.take_notice() else { return };
        if let Err(error) = self.launch(slot, Task { message, resumed: true, ..Task::default() }) {
            // The database has the result as not delivered, so a rebuilt agent will deliver it.
            slot.session = None;
            self.log_error(&format!("could not resume: {error}"));
        }
    }

    fn open(self: &Arc<Live>) -> Result<Session> {
        // The agent holds this session only weakly, or neither could ever be freed.
        let weak = Arc::downgrade(self);
        let on_news = move |_: &_, progress: Progress| {
            let Some(live) = weak.upgrade() else { return };
            live.journal.bell.ring();
            if let Progress::Ready = progress {
                live.resume(&mut live.slot());
                live.journal.list_bell.ring();
            }
        };

        let Journal { store, id, .. } = &*self.journal;
        let approval = self.approval.clone();
        let mut session = Session::open(&self.parts, store, id, &self.stop, approval, on_news)?;
        session.agent.hooks.push(Box::new(Relay(self.journal.clone())));
        Ok(session)
    }

    fn log_error(&self, text: &str) {
        (self.log)("Error", &format!("{}: {text}", self.journal.id));
    }
}
