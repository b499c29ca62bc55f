//! The one fix that the earlier lessons lack: [`Reflection`] has a critic compare an agent's
//! answer with what the tools really did. The idea is in `reflection.rs`.

mod evidence;
mod reflection;

pub use reflection::Reflection;
