//! The one remedy that the earlier lessons lack: [`Reflection`] has a critic compare an agent's
//! answer with what the tools really did.

mod reflection;

pub use reflection::Reflection;
