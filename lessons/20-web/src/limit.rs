//! One call ends after WEB_TIMEOUT, or when the user stops it.

use lesson_common::{StopFlag, interruptible};
use miniagent::{Config, Result};
use std::time::{Duration, Instant};

pub const TOO_SLOW: &str = "that took longer than WEB_TIMEOUT. Try another site";

#[derive(Clone)]
pub struct Limit {
    pub time: Duration,
    pub stop: StopFlag,
}

impl Limit {
    pub fn new(config: &Config, stop: &StopFlag) -> Result<Limit> {
        let time = Duration::from_secs(config.positive("WEB_TIMEOUT", "30")?.into());
        Ok(Limit { time, stop: stop.clone() })
    }

    /// If we stop waiting for `work`, its thread continues until a time limit of its own.
    pub fn run(&self, work: impl FnOnce() -> Result<String> + Send + 'static) -> Result<String> {
        let deadline = Instant::now() + self.time;
        let check =
            || if Instant::now() < deadline { self.stop.check() } else { Err(TOO_SLOW.into()) };
        interruptible(check, &mut |_| Ok(()), |_| work())
    }
}
