//! Seam 3, the executor: from the model's JSON to a function, and back to text.
//! Nothing here can fail. A failure is one more thing for the model to read, and to mend.

use crate::{Registry, Result, ToolCall};
use std::time::{Duration, Instant};

/// One big result could push the question out of a small model's context. The cap is in bytes,
/// which track tokens across languages better than characters do.
pub const OUTPUT_CAP: usize = 8000;

pub trait Executor: Send {
    /// Returns one observation for each call, in the calls' order.
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        calls.iter().map(|call| run_call(tools, call)).collect()
    }
}

/// Runs the calls one after another, which is the trait's default.
pub struct Sequential;
impl Executor for Sequential {}

/// What came of a call. The model sees only `text`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Observation {
    pub text: String,
    pub ok: bool,
    pub duration: Duration,
}

impl Observation {
    /// A failure, for this reason.
    pub fn error(reason: &str) -> Observation {
        Observation::new(Err(reason.into()))
    }

    /// A failure starts with `Error:`, which is how the model can tell.
    pub fn new(result: Result<String>) -> Observation {
        let ok = result.is_ok();
        let text = result.unwrap_or_else(|error| format!("Error: {error}"));
        Observation { text, ok, duration: Duration::ZERO }
    }
}

/// Find the tool, parse the arguments, call it, cap the result. Other executors build on this.
pub fn run_call(tools: &Registry, call: &ToolCall) -> Observation {
    let started = Instant::now();
    let result = tools.find(&call.function.name).and_then(|tool| tool.call(&call.arguments()?));
    let Observation { text, ok, .. } = Observation::new(result);
    let text = clip(&text, tools.output_cap.unwrap_or(OUTPUT_CAP));
    Observation { text, ok, duration: started.elapsed() }
}

/// Keeps the first `limit` bytes, never half a character, and says when that is not everything.
pub fn clip(text: &str, limit: usize) -> String {
    let (kept, rest) = text.split_at(text.floor_char_boundary(limit));
    if rest.is_empty() {
        kept.into()
    } else {
        format!("{kept}… [cut: {} more bytes]", rest.len())
    }
}
