//! Catches a panic, so that a bug in a tool costs one call and not the whole program.

use miniagent::executor::{OUTPUT_CAP, clip, run_call};
use miniagent::{Observation, Registry, ToolCall};
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

/// The core's `run_call`, except that a panic becomes an observation too.
pub fn run_guarded(tools: &Registry, call: &ToolCall) -> Observation {
    let started = Instant::now();

    // `AssertUnwindSafe` accepts that the tool's work may be half done. We tell the model so.
    let panic = match catch_unwind(AssertUnwindSafe(|| run_call(tools, call))) {
        Ok(observation) => return observation,
        Err(panic) => panic,
    };

    let cause = clip(&message_of(panic), tools.output_cap.unwrap_or(OUTPUT_CAP));
    let reason = format!("the tool crashed, perhaps half-way ({cause}). Try another way");
    let mut observation = Observation::error(&reason);
    observation.started = Some(started);
    observation.duration = started.elapsed();
    observation
}

/// A panic can carry any value. Its message is a `String` if it was formatted, and a `&str` if not.
fn message_of(panic: Box<dyn Any + Send>) -> String {
    if let Some(message) = panic.downcast_ref::<String>() {
        return message.clone();
    }
    if let Some(message) = panic.downcast_ref::<&str>() {
        return message.to_string();
    }
    "no message".to_string()
}
