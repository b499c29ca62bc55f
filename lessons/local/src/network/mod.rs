//! The neural network. Start with `forward.rs`: the other files are its parts.

mod attention;
mod blocks;
pub mod config;
mod forward;
mod math;
mod matrix;
mod parallel;
pub mod weights;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use forward::Granite;
pub use matrix::Precision;

use crate::Result;

/// All that a language model does: it reads tokens, and scores each token that could come next.
pub trait Network: Send {
    /// Reads `tokens`, which follow the first `start` tokens that it has read before.
    /// It forgets any others. The result has one score for each token in the vocabulary.
    fn read(&mut self, start: usize, tokens: &[u32]) -> Result<Vec<f32>>;
}
