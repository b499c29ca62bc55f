//! Approval over HTTP. An agent's thread asks, and sleeps until a request brings the answer.

use crate::journal::Journal;
use crate::{ApiError, error::ApiResult, paths::relative};
use lesson_common::{PAUSE, StopFlag, lock};
use lesson_jail::{Answer, Question};
use lesson_sessions::call_json;
use miniagent::{Result, Stop, Value, json};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc, mpsc::Sender};

/// One session's open questions. The agent and each of its subagents can have one.
pub struct Questions {
    journal: Arc<Journal>,
    stop: StopFlag,
    /// Each as it is shown, and where to send its answer.
    open: Mutex<Vec<(Value, Sender<Answer>)>>,
    /// False if the person's last message came by `POST /chat`, whose caller cannot be asked.
    pub attended: AtomicBool,
}

impl Questions {
    pub fn new(journal: Arc<Journal>, stop: StopFlag) -> Questions {
        Questions { journal, stop, open: Mutex::default(), attended: AtomicBool::new(true) }
    }

    /// The oldest first.
    pub fn list(&self) -> Vec<Value> {
        lock(&self.open).iter().map(|(shown, _)| shown.clone()).collect()
    }

    /// For an agent's thread.
    pub fn ask(&self, question: &Question) -> Result<Answer> {
        if !self.attended.load(SeqCst) {
            return Ok(Answer::Nobody);
        }
        let shown = self.describe(question)?;
        let (sender, receiver) = mpsc::channel();
        lock(&self.open).push((shown.clone(), sender));

        let told = self.tell("approval_requested", shown.clone());
        let answer = told.and_then(|()| self.wait(question, &receiver));
        self.take(&shown["approval_id"]);

        let (decision, words) = match &answer {
            Ok(Answer::Yes) => ("allow", None),
            Ok(Answer::Always) => ("always", None),
            Ok(Answer::NoBecause(words)) => ("refuse", Some(words)),
            _ => ("refuse", None),
        };
        let resolved = json!({
            "approval_id": shown["approval_id"],
            "id": shown["id"],
            "subagent": shown["subagent"],
            "decision": decision,
            "message": words,
            "stopped": answer.is_err(),
        });
        self.tell("approval_resolved", resolved)?;
        answer
    }

    /// For a request. Only the first answer to a question counts.
    pub fn answer(&self, approval_id: &str, answer: Answer) -> ApiResult<()> {
        match self.take(&json!(approval_id)) {
            Some(sender) if sender.send(answer).is_ok() => Ok(()),
            _ => {
                let message = "that call is no longer waiting for an answer";
                Err(ApiError::new("APPROVAL_NOT_FOUND", message))
            }
        }
    }

    fn describe(&self, question: &Question) -> Result<Value> {
        let mut shown = call_json(&question.call);
        // Each question has a new id, so an answer that is sent twice cannot approve the next call.
        shown["approval_id"] = json!(format!("approval_{:016x}", fastrand::u64(..)));
        shown["kind"] = json!(question.call.function.name);
        shown["diff"] = json!(question.diff);
        shown["asked_again"] = json!(question.is_asked_again);
        shown["subagent"] = Value::Null;

        if let Some(subagent) = &question.subagent {
            let folder = relative(&self.journal.workspace()?, &subagent.folder.root);
            shown["subagent"] =
                json!({"task_id": subagent.task_id, "label": subagent.label, "folder": folder});
        }
        Ok(shown)
    }

    fn wait(&self, question: &Question, answers: &mpsc::Receiver<Answer>) -> Result<Answer> {
        loop {
            let answer = answers.recv_timeout(PAUSE);
            if self.stop.is_stopped() || question.is_withdrawn() {
                return Err(Stop("interrupted".to_string()).into());
            }
            if let Ok(answer) = answer {
                return Ok(answer);
            }
            if question.is_always_allowed() {
                return Ok(Answer::Yes);
            }
        }
    }

    fn take(&self, approval_id: &Value) -> Option<Sender<Answer>> {
        let mut open = lock(&self.open);
        let place = open.iter().position(|(shown, _)| shown["approval_id"] == *approval_id)?;
        Some(open.remove(place).1)
    }

    fn tell(&self, name: &'static str, data: Value) -> Result<()> {
        self.journal.list_bell.ring();
        self.journal.tell(name, data)
    }
}
