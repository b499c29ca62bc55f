//! The streaming model. The body, the POST and the retries are the core client's.

use crate::{StopFlag, events::Events, interruptible, stream};
use miniagent::{Client, Model, OnText, Reply, Request, Result, Value, console, json};
use std::cell::{Cell, RefCell};
use std::io::{self, BufReader};
use std::{sync::Arc, thread, time::Duration};

/// Each token comes wrapped in some 250 bytes of JSON, so this allows a million of them.
const MAX_STREAM_BYTES: u64 = 256_000_000;

pub struct Streaming {
    client: Client,
    stop: StopFlag,
    on_retry: OnRetry,
}

type OnRetry = Arc<dyn Fn(&str) + Send + Sync>;

impl Streaming {
    /// Setting `stop` ends a call at once, even while the server says nothing.
    pub fn new(client: Client, stop: StopFlag) -> Streaming {
        Streaming { client, stop, on_retry: Arc::new(|text| console::show("Retry", text)) }
    }

    /// Sends the message about a retry to `on_retry`, and not to the terminal.
    pub fn on_retry(self, on_retry: impl Fn(&str) + Send + Sync + 'static) -> Streaming {
        Streaming { on_retry: Arc::new(on_retry), ..self }
    }
}

impl Model for Streaming {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut body = self.client.body(request);
        body["stream"] = json!(true);
        // A stream reports no tokens unless we ask. LLM_EXTRA_BODY can say otherwise.
        if !self.client.sets_field("stream_options") {
            body["stream_options"] = json!({"include_usage": true});
        }

        let client = self.client.clone();
        let on_retry = self.on_retry.clone();
        let call = move |on_text: OnText| post(&client, &body, on_text, &on_retry);
        interruptible(|| self.stop.check(), on_text, call)
    }
}

/// `Client::post` tries again if our closure gives it an `Err`, and not if it gives `Ok(Err(…))`.
fn post(client: &Client, body: &Value, on_text: OnText, on_retry: &OnRetry) -> Result<Reply> {
    // Two closures share these. A cell lets them change a value that they have only borrowed.
    let on_text = RefCell::new(on_text);
    let shown = Cell::new(false);
    let show = |text: &str| {
        shown.set(shown.get() || !text.is_empty());
        on_text.borrow_mut()(text)
    };

    let mut wait = |failure: &str, time: Duration| {
        on_retry(&format!("{failure}. Trying again in {:.1} s", time.as_secs_f32()));
        thread::sleep(time);
        // Offering no text fails if the caller has left, and then we must not send again.
        show("")
    };

    client.post_watched(body, &mut wait, |response| {
        let reader = response.into_with_config().limit(MAX_STREAM_BYTES).reader();
        let events = Events::new(BufReader::new(reader));
        let error = match stream::read(client, events, &mut |text| show(text)) {
            Ok(reply) => return Ok(Ok(reply)),
            Err(error) => error,
        };

        // Only a dropped connection is tried again, and only if nothing has been shown.
        // Shown words cannot be removed, and a second try would say different ones.
        match error.downcast::<io::Error>() {
            Ok(dropped) if shown.get() => Ok(Err(client.error(&interrupted(&dropped), ""))),
            Ok(dropped) => Err((*dropped).into()),
            Err(other) => Ok(Err(other)),
        }
    })?
}

fn interrupted(error: &io::Error) -> String {
    format!(
        "the reply was interrupted ({error}). Ask again, and if it timed out, raise LLM_TIMEOUT"
    )
}
