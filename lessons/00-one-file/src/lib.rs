//! What the course puts around lesson 0's program. A learner does not need to read any of it.
//!
//! - [`stand_in`] is an HTTP server that plays the model. It refuses a malformed request
//!   (`faults.rs`), and answers a good one by a few rules (`rules.rs`, `jobs.rs`, `turn.rs`).
//! - [`program`] starts the learner's `main` as a process of its own, in the [`shop`]'s folder or
//!   in the finale's [`project`].
//! - [`trial`] does that with some questions, and records what happens.
//! - [`checks`] judges those records, stage by stage.

pub mod checks;
mod faults;
mod jobs;
pub mod program;
pub mod project;
mod rules;
pub mod shop;
pub mod stand_in;
pub mod trial;
mod turn;

// Our own program, as it is after each stage.
#[path = "../stages/1.rs"]
mod stage_1;
#[path = "../solution.rs"]
mod stage_10;
#[path = "../stages/2.rs"]
mod stage_2;
#[path = "../stages/3.rs"]
mod stage_3;
#[path = "../stages/4.rs"]
mod stage_4;
#[path = "../stages/5.rs"]
mod stage_5;
#[path = "../stages/6.rs"]
mod stage_6;
#[path = "../stages/7.rs"]
mod stage_7;
#[path = "../stages/8.rs"]
mod stage_8;
#[path = "../stages/9.rs"]
mod stage_9;

/// The text in a JSON value, or nothing if the value is not text.
fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a JSON array, or none if the value is not an array.
fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    match value.as_array() {
        Some(items) => items,
        None => &[],
    }
}
