//! Routine code that lets our types work with the standard library.

use crate::{Stop, Usage};
use std::fmt;

/// This makes `total += usage` work. `saturating_add` adds, and cannot overflow.
impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Usage) {
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(more.completion_tokens);
    }
}

/// This makes `Stop` an error. `Display` says how to print it.
impl std::error::Error for Stop {}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
