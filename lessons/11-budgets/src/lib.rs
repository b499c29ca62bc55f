//! Limits on tokens, cost and time, shared by all who use a model.
//!
//! A [`Budget`] is the account. [`Budgeted`] wraps a model so that every call is charged to it,
//! whoever makes the call. Both are in `budget.rs`, which holds the idea.

mod budget;
mod clock;
mod limits;
mod report;

pub use budget::{Budget, Budgeted};
pub use lesson_common::tokens::{estimate_request, usage_of};
pub use limits::{Limits, Prices};
pub use report::Spent;
