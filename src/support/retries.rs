//! Trying again when a server is busy, and the error when that does not help.

use crate::support::{advice, clipping::clip, printing::show};
use crate::{Client, Error, Result, Value};
use std::time::Duration;
use ureq::Body;

/// Three more tries are enough for a short fault, and too few to hide a long one.
const WAITS_IN_MILLISECONDS: [u64; 3] = [250, 500, 1000];
const LONGEST_WAIT_IN_SECONDS: u64 = 30;

/// Some servers quote the key back. But this one is a placeholder, and a common word.
const PLACEHOLDER_KEY: &str = "ollama";

/// What a server said when it refused a request.
#[derive(Default)]
struct Refusal {
    message: String,
    retry_after: Option<Duration>,
}

impl Client {
    /// Sends `body`, and has `read` take in a good response. A failure that may
    /// pass is tried again, with a line on stderr.
    pub fn post<T>(
        &self,
        body: &Value,
        read: impl Fn(Body) -> Result<T, ureq::Error>,
    ) -> Result<T> {
        let mut wait = |failure: &str, time: Duration| {
            show("Retry", failure);
            std::thread::sleep(time);
            Ok(())
        };
        self.post_watched(body, &mut wait, read)
    }

    /// The same, but `wait` does the waiting between tries. Its `Err` ends them.
    pub fn post_watched<T>(
        &self,
        body: &Value,
        wait: &mut dyn FnMut(&str, Duration) -> Result<()>,
        read: impl Fn(Body) -> Result<T, ureq::Error>,
    ) -> Result<T> {
        let mut waits = WAITS_IN_MILLISECONDS.map(Duration::from_millis).into_iter();
        loop {
            let mut refusal = Refusal::default();
            let failure = match self.try_once(body, &mut refusal).and_then(&read) {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };

            if advice::worth_retrying(&failure, &refusal.message)
                && let Some(usual_wait) = waits.next()
            {
                wait(&failure.to_string(), refusal.retry_after.unwrap_or(usual_wait))?;
            } else {
                let advice = advice::advise(&failure, &refusal.message, &self.no_server_advice);
                return Err(self.error(&format!("{failure}. {advice}"), &refusal.message));
            }
        }
    }

    /// The body of a good response. For a bad one, it also fills in `refusal`.
    fn try_once(&self, body: &Value, refusal: &mut Refusal) -> Result<Body, ureq::Error> {
        let mut response = self.send(body)?;
        if response.status().is_success() {
            return Ok(response.into_body());
        }
        refusal.message = response.body_mut().read_to_string().unwrap_or_default();
        refusal.retry_after = retry_after(response.headers());
        Err(ureq::Error::StatusCode(response.status().as_u16()))
    }

    /// An error that names the model and the URL, with the server's words below it.
    pub fn error(&self, problem: &str, server_message: &str) -> Error {
        // A query may hold a key.
        let url = self.url.split('?').next().unwrap_or_default();
        let text = format!("{} at {url}: {problem}\n{}", self.model, server_message.trim());
        clip(self.hide_key(&text).trim(), 800).into()
    }

    /// The text, with `[key]` in place of the key.
    pub fn hide_key(&self, text: &str) -> String {
        if self.key.len() <= PLACEHOLDER_KEY.len() {
            return text.to_string();
        }
        text.replace(&self.key, "[key]")
    }
}

/// A busy server may say how many seconds to wait.
fn retry_after(headers: &ureq::http::HeaderMap) -> Option<Duration> {
    let seconds: u64 = headers.get("retry-after")?.to_str().ok()?.parse().ok()?;
    Some(Duration::from_secs(seconds.min(LONGEST_WAIT_IN_SECONDS)))
}
