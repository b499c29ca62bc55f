//! Limits on tokens, cost and time, shared by all who use a model.
//!
//! A [`Budget`] is the account. [`Budgeted`] wraps a model so that every call is charged to it,
//! whoever makes the call. [`Budget::attach`] does that for an agent, and times its tools too.

mod budget;
mod clock;
mod estimate;
mod limits;
mod model;
mod progress;

pub use budget::{Budget, Spent};
pub use estimate::{estimate_messages, estimate_request, estimate_text, estimate_tools, usage_of};
pub use limits::{Limits, Prices};
pub use model::Budgeted;
