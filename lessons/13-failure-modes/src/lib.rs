//! Two remedies that the earlier lessons lack. [`NoRepeats`] stops an agent going round in a
//! circle, and [`Reflection`] has a critic compare its answer with what the tools really did.

mod reflection;
mod repeats;

pub use reflection::Reflection;
pub use repeats::NoRepeats;
