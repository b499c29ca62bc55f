//! Adding up tokens, for every lesson that counts them.

use crate::Usage;

/// This makes `total += usage` work. `saturating_add` adds, and cannot overflow.
impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, more: Usage) {
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(more.completion_tokens);
    }
}
