//! The executor goes from the model's JSON to a function, and back to text.
//! A tool's error does not end a run. It is one more thing for the model to read.

use crate::{Registry, Result, ToolCall, tool::check_names};
use std::time::{Duration, Instant};

/// The most bytes of one result that the model sees. Without a limit, one big
/// file could push the question out of the model's context.
pub const OUTPUT_CAP: usize = 8000;

/// Decides how the calls of one reply are run. Lesson 4 runs them in parallel.
pub trait Executor: Send {
    /// Returns one observation for each call, in the calls' order.
    /// This body is the default. An executor may replace it.
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut observations = Vec::new();
        for call in calls {
            observations.push(run_call(tools, call));
        }
        observations
    }
}

/// Runs the calls one after another. It keeps the default, so its `impl` is empty.
pub struct Sequential;
impl Executor for Sequential {}

/// Runs one call, and makes an observation of whatever happens.
pub fn run_call(tools: &Registry, call: &ToolCall) -> Observation {
    let started = Instant::now();
    let mut observation = Observation::new(dispatch(tools, call));
    observation.started = Some(started);
    observation.duration = started.elapsed();

    // A long result is cut, with a note that tells the model so.
    observation.text = clip(&observation.text, tools.output_cap.unwrap_or(OUTPUT_CAP));
    observation
}

/// From a name and a JSON text to a function call. Each line can fail.
fn dispatch(tools: &Registry, call: &ToolCall) -> Result<String> {
    let tool = tools.find(&call.function.name)?;
    let arguments = call.arguments()?;
    check_names(&arguments, &tool.spec())?;
    tool.call(&arguments)
}

/// Keeps the first `limit` bytes, never half a character, and says what is missing.
/// We count bytes, which follow tokens across languages better than characters do.
pub fn clip(text: &str, limit: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(limit));
    if rest.is_empty() {
        return kept.to_string();
    }
    format!("{kept}… [cut: {} more bytes]", rest.len())
}

/// A call's result or error. The model sees only `text`. The rest is for hooks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observation {
    pub text: String,
    pub ok: bool,
    /// `None` if the call never ran.
    pub started: Option<Instant>,
    pub duration: Duration,
}

impl Observation {
    /// From what a tool returned, whether that is `Ok` or `Err`.
    pub fn new(result: Result<String>) -> Observation {
        match result {
            Ok(text) => Observation { text, ok: true, started: None, duration: Duration::ZERO },
            Err(error) => Observation::error(&error.to_string()),
        }
    }

    /// A failure starts with `Error:`, so that the model knows it for one.
    pub fn error(reason: &str) -> Observation {
        let text = format!("Error: {reason}");
        Observation { text, ok: false, started: None, duration: Duration::ZERO }
    }
}
