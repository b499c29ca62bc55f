//! One tab. We send commands, and read events until the answer with our id comes. The events say
//! whether the page is still loading, which is how we know when it is worth reading.

use super::{chromium::Chromium, gate::Gate};
use crate::{AddressRule, limit::TOO_SLOW};
use lesson_common::{PAUSE, StopFlag};
use miniagent::{Result, Value, executor::clip, json};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use std::{collections::HashSet, path::Path};

pub struct Tab {
    chromium: Chromium,
    _gate: Gate,
    stop: StopFlag,
    /// Chromium's names for the tab's page, and for our conversation with it.
    frame_id: Value,
    session_id: Value,
    last_id: u64,
    deadline: Instant,
    /// Whether to answer OK, in this call, to a dialog such as "Are you sure?".
    confirm: bool,
    /// What the page is busy with: itself, by its frame's id, and its scripts' requests.
    loading: HashSet<String>,
    /// What the model should know that the page does not show.
    pub notes: String,
    pub broken: bool,
}

impl Tab {
    pub fn start(program: &Path, rule: &AddressRule, stop: &StopFlag) -> Result<Tab> {
        let gate = Gate::open(rule.clone())?;
        let mut tab = Tab {
            chromium: Chromium::start(program, gate.address.port())?,
            _gate: gate,
            stop: stop.clone(),
            frame_id: Value::Null,
            session_id: Value::Null,
            last_id: 0,
            deadline: Instant::now() + Duration::from_secs(60), // a first start can be slow
            confirm: false,
            loading: HashSet::new(),
            notes: String::new(),
            broken: false,
        };

        // A download would be a write outside the jail.
        tab.send("Browser.setDownloadBehavior", json!({"behavior": "deny"}))?;
        let target = tab.send("Target.createTarget", json!({"url": "about:blank"}))?;
        tab.frame_id = target["targetId"].clone();
        let attach = json!({"targetId": tab.frame_id, "flatten": true});
        tab.session_id = tab.send("Target.attachToTarget", attach)?["sessionId"].clone();
        tab.send("Page.enable", json!({}))?;
        tab.send("Network.enable", json!({}))?;
        Ok(tab)
    }

    /// Starts the clock for one call of the tool.
    pub fn begin(&mut self, limit: Duration, confirm: bool) {
        self.deadline = Instant::now() + limit;
        self.confirm = confirm;
    }

    pub fn open(&mut self, url: &str) -> Result<()> {
        self.confirm = true; // "Leave this page?" must not trap us
        let opened = self.send("Page.navigate", json!({"url": url}))?;
        self.confirm = false;
        if opened["isDownload"] == true || opened["errorText"] == "net::ERR_ABORTED" {
            return Err("that address gives a download or nothing at all, not a page".into());
        }
        self.settle()
    }

    pub fn click(&mut self, element: usize) -> Result<()> {
        self.in_page("click", element, "")?;
        self.settle()
    }

    pub fn type_text(&mut self, element: usize, text: &str, submit: bool) -> Result<()> {
        self.in_page("type", element, text)?;
        if submit {
            for (kind, text) in [("keyDown", "\r"), ("keyUp", "")] {
                let key = json!({"type": kind, "text": text, "key": "Enter", "code": "Enter",
                    "windowsVirtualKeyCode": 13});
                self.send("Input.dispatchKeyEvent", key)?;
            }
        }
        self.settle()
    }

    pub fn read(&mut self) -> Result<String> {
        Ok(self.in_page("read", 0, "")?["text"].as_str().unwrap_or_default().to_string())
    }

    /// Has the page's `url`, and an `unreachableUrl` if it failed to load.
    pub fn frame(&mut self) -> Result<Value> {
        Ok(self.send("Page.getFrameTree", json!({}))?["frameTree"]["frame"].clone())
    }

    /// Runs page.js where the page's own scripts cannot see it. The model's text is passed as an
    /// argument: pasted into the code, it could become code.
    fn in_page(&mut self, action: &str, element: usize, text: &str) -> Result<Value> {
        let world = json!({"frameId": self.frame_id, "worldName": "miniagent"});
        let world = self.send("Page.createIsolatedWorld", world)?;
        let call = json!({"functionDeclaration": include_str!("page.js"),
            "arguments": [{"value": action}, {"value": element}, {"value": text}],
            "executionContextId": world["executionContextId"],
            "returnByValue": true, "awaitPromise": true, "userGesture": true});

        let answer = self.send("Runtime.callFunctionOn", call)?;
        if let Some(problem) = answer["exceptionDetails"]["exception"]["description"].as_str() {
            let problem = problem.lines().next().unwrap_or_default();
            return Err(problem.trim_start_matches("Error: ").into());
        }
        Ok(answer["result"]["value"].clone())
    }

    /// Waits until the page and its scripts have stopped loading. Some pages never do, so after
    /// a third of the time that is left we read what is there.
    fn settle(&mut self) -> Result<()> {
        let enough = Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / 3;
        loop {
            while !self.loading.is_empty() && Instant::now() < enough {
                self.receive()?;
            }
            // Give the page a moment to react. If it moves on meanwhile, the pause fails.
            let paused = self.in_page("pause", 0, "");
            if self.broken {
                return paused.map(|_| ());
            }
            if paused.is_ok() && self.loading.is_empty() {
                return Ok(());
            }
            if Instant::now() >= enough {
                self.notes += "[The page was still loading. Read it again for more.]\n";
                self.loading.clear();
                return Ok(());
            }
        }
    }

    pub fn send(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.post(method, params);
        loop {
            let mut message = self.receive()?;
            if message["id"] == id {
                return match message["error"]["message"].as_str() {
                    Some(problem) => Err(format!("the browser says: {problem}").into()),
                    None => Ok(message["result"].take()),
                };
            }
        }
    }

    fn post(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let mut message = json!({"id": self.last_id, "method": method, "params": params});
        if !self.session_id.is_null() {
            message["sessionId"] = self.session_id.clone();
        }
        // If Chromium has died, `receive` will say so.
        let _ = self.chromium.outgoing.send(format!("{message}\0"));
        self.last_id
    }

    /// The next message, or null after a short wait. Any failure here is the end of this browser.
    fn receive(&mut self) -> Result<Value> {
        let problem = match self.chromium.incoming.recv_timeout(PAUSE) {
            Err(RecvTimeoutError::Disconnected) => {
                format!("Chromium quit ({})", self.chromium.last_error())
            }
            _ if self.stop.is_stopped() => "the call was stopped".to_string(),
            _ if Instant::now() > self.deadline => TOO_SLOW.to_string(),
            Ok(message) if message["method"] == "Inspector.targetCrashed" => {
                "the tab crashed".into()
            }
            message => {
                let message = message.unwrap_or_default();
                self.notice(message["method"].as_str().unwrap_or_default(), &message["params"]);
                return Ok(message);
            }
        };
        self.broken = true;
        Err(format!("{problem}. The browser is closed, and `open` starts a new one").into())
    }

    fn notice(&mut self, event: &str, details: &Value) {
        let frame = details["frameId"].to_string();
        let request = details["requestId"].to_string();
        let ours = details["frameId"] == self.frame_id;
        let by_script = details["type"] == "XHR" || details["type"] == "Fetch";

        match event {
            "Page.frameStartedLoading" if ours => _ = self.loading.insert(frame),
            "Page.frameStoppedLoading" => _ = self.loading.remove(&frame),
            // The old page's requests will never be reported as finished.
            "Page.frameNavigated" if details["frame"]["id"] == self.frame_id => {
                let page = self.frame_id.to_string();
                self.loading.retain(|id| *id == page);
            }
            "Network.requestWillBeSent" if by_script => _ = self.loading.insert(request),
            "Network.loadingFinished" | "Network.loadingFailed" => {
                _ = self.loading.remove(&request)
            }
            "Page.windowOpen" => {
                self.notes += &format!("[The page wants to show {}. Open it.]\n", details["url"]);
            }
            // A dialog freezes the page until someone answers it.
            "Page.javascriptDialogOpening" => {
                let question = clip(&details["message"].to_string(), 200);
                let answer = if self.confirm { "OK" } else { "Cancel; `confirm` answers OK" };
                self.notes += &format!("[A dialog said {question}. Answered {answer}.]\n");
                self.post("Page.handleJavaScriptDialog", json!({"accept": self.confirm}));
            }
            _ => {}
        }
    }
}
