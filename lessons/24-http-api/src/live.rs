//! One session while the server runs. Its agent blocks, so each run gets a thread of its own.
//! Everything here may wait for a lock or the database: handlers call it through `blocking`.

use crate::run::{Kind, Run};
use crate::{ApiError, Options, error::ApiResult, relay::Relay, relay::reply};
use axum::http::StatusCode;
use lesson_jail::{Answer, Approval};
use lesson_sessions::{Parts, Session, SessionId, Store};
use lesson_streaming::StopFlag;
use lesson_subagents::{Phase, Progress, Subagents};
use miniagent::{Result, Value, json};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;
use tokio::sync::watch;

pub struct Live {
    pub id: SessionId,
    /// Rung after each background event is stored. It carries nothing: readers ask the database.
    pub bell: watch::Sender<()>,
    store: Store,
    parts: Parts,
    options: Options,
    stop: StopFlag,
    slot: Mutex<Slot>,
}

#[derive(Default)]
pub struct Slot {
    /// The agent between runs. A run moves it to its thread, so no other can touch it.
    session: Option<Session>,
    /// These can be cancelled while the agent is away.
    pub subagents: Option<Subagents>,
    /// The run under way, or else the last.
    pub run: Option<Arc<Run>>,
    /// Kept here, so that "always" outlasts an agent that is unloaded.
    approval: Option<Approval>,
    last_run_ended: Option<Instant>,
    worker: Option<JoinHandle<()>>,
    closed: bool,
}

impl Slot {
    pub fn under_way(&self) -> Option<&Arc<Run>> {
        self.run.as_ref().filter(|run| run.ending().is_none())
    }

    /// `None` unless the agent is here, and has no subagent left to hear from.
    pub fn idle_since(&self) -> Option<Instant> {
        let children = self.session.as_ref()?.subagents.list();
        let settled = children.iter().all(|one| one.delivered || one.phase == Phase::Cancelled);
        self.last_run_ended.filter(|_| settled)
    }
}

impl Live {
    /// The agent is not built until the first message, so reading a session costs little.
    pub fn new(id: SessionId, store: Store, parts: Parts, options: Options) -> Arc<Live> {
        let (bell, stop, slot) = Default::default();
        Arc::new(Live { id, bell, store, parts, options, stop, slot })
    }

    /// Starts a run for a person's message, and returns at once.
    pub fn start(self: &Arc<Live>, kind: Kind, message: String) -> ApiResult<Arc<Run>> {
        let mut slot = self.slot();
        if slot.closed || slot.under_way().is_some() {
            let advice = "this session is still working. Wait for it, or stop it";
            return Err(ApiError::new(StatusCode::CONFLICT, "SESSION_BUSY", advice));
        }
        self.stop.reset();
        Ok(self.launch(&mut slot, kind, message)?)
    }

    /// Says whether there was anything to stop. The threads notice within a moment.
    pub fn stop(&self) -> bool {
        // With the lock held, a run cannot start and reset the flag halfway through this.
        let slot = self.slot();
        self.stop.stop();
        let had_children = slot.subagents.as_ref().is_some_and(Subagents::cancel_all);
        had_children || slot.under_way().is_some()
    }

    /// Stops everything, waits until it has, and drops the agent with any commands it left running.
    pub fn close(&self) {
        self.slot().closed = true;
        self.stop();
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

    /// Stores a background event about `run`, and then wakes the streams.
    pub fn announce(&self, name: &str, run: &Run, mut data: Value) -> Result<()> {
        data["run_id"] = json!(run.id);
        self.store.add_event(&self.id, name, &data)?;
        self.bell.send_replace(());
        Ok(())
    }

    /// No run starts or ends while this is held.
    pub fn slot(&self) -> MutexGuard<'_, Slot> {
        self.slot.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn launch(self: &Arc<Live>, slot: &mut Slot, kind: Kind, message: String) -> Result<Arc<Run>> {
        let run_id = format!("run_{:016x}", fastrand::u64(..));
        let run = Arc::new(Run::new(run_id, kind, message, self.store.last_message_id(&self.id)?));
        let mut started = run.describe();
        started["session_id"] = json!(self.id);
        run.push("run_started", started);
        match kind {
            Kind::Resumed => {
                self.announce("assistant_started", &run, json!({"message": run.message}))
            }
            _ => self.announce("chat_started", &run, json!({})),
        }?;

        let (live, shared, session) = (self.clone(), run.clone(), slot.session.take());
        slot.worker = Some(thread::Builder::new().spawn(move || live.work(session, shared))?);
        slot.run = Some(run.clone());
        Ok(run)
    }

    /// The worker thread. Whatever happens in it, the run ends and the session is free again.
    fn work(self: Arc<Live>, mut session: Option<Session>, run: Arc<Run>) {
        let ending = catch_unwind(AssertUnwindSafe(|| self.run_agent(&mut session, &run)));
        let ending = ending.unwrap_or_else(|_| {
            // It may be half changed, so the next run builds another from the database.
            session.take().inspect(|session| session.subagents.shut_down());
            Err(ApiError::runtime("the agent crashed. Its finished steps are saved: try again"))
        });
        if let Err(error) = &ending {
            (self.options.log)("Error", &format!("{}: {}", self.id, error.json()));
        }
        // Under one lock, so that a client who hears `done` never finds this run still going.
        let mut slot = self.slot();
        slot.session = session;
        slot.last_run_ended = Some(Instant::now());
        if run.kind == Kind::Resumed {
            let _ = match &ending {
                Ok(reply) => self.announce("assistant_done", &run, reply.clone()),
                Err(error) => self.announce("assistant_error", &run, error.json()),
            };
        }
        run.end(ending);
        self.resume(&mut slot);
    }

    fn run_agent(self: &Arc<Live>, kept: &mut Option<Session>, run: &Arc<Run>) -> ApiResult<Value> {
        let is_new = kept.is_none();
        let session = match kept {
            Some(session) => session,
            None => kept.insert(self.open()?),
        };
        // A stop while its MCP servers were starting would leave this agent without them for good.
        let half_built = is_new && self.stop.is_stopped();
        session.agent.hooks.push(Box::new(Relay::new(self.clone(), run.clone())));
        let outcome = match run.kind {
            Kind::Resumed => session.resume(&run.message),
            _ => session.turn(&run.message),
        };
        session.agent.hooks.pop();
        kept.take_if(|_| half_built);
        reply(&self.id, &outcome, &run.tally())
    }

    /// Tried whenever a child or a run ends. Whichever comes second finds both a result and an idle
    /// agent, so no result is left lying.
    fn resume(self: &Arc<Live>, slot: &mut Slot) {
        let idle = slot.session.as_ref().filter(|_| !slot.closed);
        if let Some(notice) = idle.and_then(|session| session.subagents.take_notice())
            && let Err(error) = self.launch(slot, Kind::Resumed, notice)
        {
            // The database still has the result as owed, and a rebuilt agent will deliver it.
            slot.session = None;
            (self.options.log)("Error", &format!("could not resume {}: {error}", self.id));
        }
    }

    /// The agent holds this session only weakly, or neither could ever be freed.
    fn open(self: &Arc<Live>) -> Result<Session> {
        let weak = Arc::downgrade(self);
        let ask = Approval::new(move |call| {
            let Some(live) = weak.upgrade() else { return Ok(Answer::Nobody) };
            let run = live.slot().run.clone();
            run.map_or(Ok(Answer::Nobody), |run| run.ask(call, &live.stop))
        });
        let approval = if self.options.yes { Approval::yes() } else { ask };
        let approval = self.slot().approval.get_or_insert(approval).clone();
        let weak = Arc::downgrade(self);
        let on_news = move |_: &_, progress: Progress| {
            let Some(live) = weak.upgrade() else { return };
            live.bell.send_replace(());
            if let Progress::Ready = progress {
                live.resume(&mut live.slot());
            }
        };
        let session =
            Session::open(&self.parts, &self.store, &self.id, &self.stop, approval, on_news)?;
        self.slot().subagents = Some(session.subagents.clone());
        Ok(session)
    }
}
