//! Approval: a hook that asks before any call that writes. The jail limits where a model can act,
//! and this limits what it does there.
//!
//! The idea is in `approval.rs`. `terminal.rs` asks at the keyboard. `recheck.rs` is for lesson 23.

mod approval;
mod question;
mod recheck;
mod terminal;

pub use approval::Approval;
pub use question::{Answer, NOBODY, Question, REFUSED, Subagent, is_refusal};
pub use terminal::{ask_at_terminal, someone_is_at_terminal, visible};
