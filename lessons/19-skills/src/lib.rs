//! Skills: instructions that wait in a file until a task needs them. The prompt lists only each
//! one's name and description, and the model loads the rest with `read_skill`.
//!
//! [`install`] does it all. Its parts are [`Skills::load`], [`Skills::prompt`] and [`add_tools`].
//! The idea is in `skills.rs`.

mod folder;
mod load;
mod parse;
mod skills;

pub use skills::{Skill, Skills, add_tools, install};
