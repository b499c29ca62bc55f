//! An eval is a test suite for an agent: tasks, and checks of what came of them.
//!
//! A [`Dataset`] holds the cases. An [`Eval`] gives each one to each [`Contender`], applies the
//! rules, perhaps asks a [`Judge`], and keeps everything in a run folder with its [`Summary`].

mod case;
mod dataset;
mod judge;
mod rules;
mod run;
mod summary;

pub use case::{Case, ExpectedFile, SetupFile};
pub use dataset::Dataset;
pub use judge::{Judge, Verdict};
pub use rules::mentions;
pub use run::{Contender, Eval};
pub use summary::{Attempt, Summary};
