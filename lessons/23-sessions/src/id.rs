//! A session's id also names its folder, so it has a type that cannot hold a path.

use std::fmt;

/// 1 to 64 ASCII letters, digits, `-` or `_`. The only way to get one is [`SessionId::new`].
#[derive(Clone, Debug, serde::Serialize)]
pub struct SessionId(String);

impl SessionId {
    pub fn new(text: &str) -> Result<SessionId, Refusal> {
        let plain = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        if plain && (1..=64).contains(&text.len()) {
            Ok(SessionId(text.to_string()))
        } else {
            Err(Refusal::BadId)
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The same for `Tea` and `tea`, which macOS and Windows would give one folder anyway.
    pub fn key(&self) -> String {
        self.0.to_ascii_lowercase()
    }
}

impl fmt::Display for SessionId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub(crate) const MAX_TITLE: usize = 200;

/// The errors that are the caller's mistake. Lesson 24 gives each its own HTTP status.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("a session id is 1 to 64 ASCII letters, digits, - or _")]
    BadId,
    #[error("a title may be {MAX_TITLE} characters at most")]
    LongTitle,
    #[error("there is no session {0}. List them to see")]
    NotFound(SessionId),
    #[error("there is a session {0} already. Use another id")]
    Exists(SessionId),
    #[error("session {0} is open in another program. Close it there first")]
    InUse(SessionId),
}
