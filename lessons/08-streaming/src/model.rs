//! The streaming model. The body, the POST, the retries and the decoding are the core client's.

use crate::{StopFlag, draft::Draft, events::Events, interruptible, thinking::Thinking};
use miniagent::model::{client::Client, decode::decode};
use miniagent::{Model, OnText, Reply, Request, Result, Value, console, json};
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
    /// Raising `stop` ends a call at once, even while the server says nothing.
    pub fn new(client: Client, stop: StopFlag) -> Streaming {
        Streaming { client, stop, on_retry: Arc::new(|text| console::show("Retry", text)) }
    }

    /// Sends the news of a retry to `on_retry`, and not to the terminal.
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
    // `post` only lends its closure things to read. A cell lets it change them all the same.
    let (on_text, shown) = (RefCell::new(on_text), Cell::new(false));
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
        let stream = response.into_with_config().limit(MAX_STREAM_BYTES).reader();
        match read(client, Events::new(BufReader::new(stream)), &mut |text| show(text)) {
            // Words cannot be taken back, and a second try would not say the same ones.
            Err(error) if shown.get() => Ok(Err(client.error(&broke_off(&error), ""))),
            result => Ok(result?),
        }
    })?
}

fn broke_off(error: &io::Error) -> String {
    format!("the reply broke off ({error}). Ask again, and if it timed out, raise LLM_TIMEOUT")
}

/// The outer `Err` is the connection's fault, and the inner one is anything else.
fn read(
    client: &Client,
    mut events: Events<impl io::BufRead>,
    on_text: OnText,
) -> io::Result<Result<Reply>> {
    let (mut draft, mut thinking) = (Draft::default(), Thinking::default());
    loop {
        // Once the server has finished, a connection that drops costs us only the token counts.
        let data = match events.next() {
            Err(_) if draft.finished => None,
            result => result?,
        };
        let Some(data) = data else { break };
        if data == "[DONE]" {
            draft.finished = true;
            break;
        }
        let result = draft.add(&data).map_err(|error| client.error(&error.to_string(), &data));
        if let Err(error) = result.and_then(|text| on_text(&thinking.hide(&text))) {
            return Ok(Err(error));
        }
    }
    let whole = match events.plain_body() {
        Some(body) => body,
        None if draft.finished => draft.into_response().to_string(),
        // Half a reply can hold half a call, such as a file's first half. None of it may run.
        None => return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the stream ended early")),
    };
    let reply = decode(&whole).map_err(|error| client.error(&error.to_string(), &whole));
    Ok(on_text(&thinking.rest()).and(reply))
}
