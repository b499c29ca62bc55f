//! An eval is a test suite for an agent: tasks, and checks of what came of them.
//!
//! A [`Dataset`] holds the cases. An [`Eval`] gives each one to each [`Contender`], applies the
//! rules, perhaps asks a [`Judge`], and keeps everything in a run folder with its [`Summary`].
//! The idea is in `run.rs`.

mod case;
mod changes;
mod contender;
mod dataset;
mod folder;
mod judge;
mod numbers;
mod rules;
mod run;
mod summary;
mod table;
mod vision;

pub use case::{Case, ExpectedFile, SetupFile};
pub use contender::Contender;
pub use dataset::Dataset;
pub use judge::{Judge, Verdict};
pub use numbers::mentions;
pub use run::Eval;
pub use summary::{Attempt, Summary};
