//! Several programs may share the data folder, but only one at a time may work on a session.
//! Each session has a lock file, and the system frees a lock however its program ends.

use crate::{Refusal, SessionId, Store};
use lesson_common::lock;
use miniagent::{Result, files};
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::sync::{Arc, Mutex};

/// A locked file, which is unlocked when this is dropped.
pub(crate) struct Lock(pub File);

/// Closing the file is not enough while a command that is just starting has a copy of it.
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// The sessions that one store has claimed, by their keys.
pub(crate) type Claims = Arc<Mutex<HashMap<String, Held>>>;

pub(crate) struct Held {
    _lock: Lock,
    /// A server builds a session's next agent while parts of the last one may still exist.
    claims: usize,
}

/// Keeps other programs away from a session until it is dropped.
pub(crate) struct Claim {
    claims: Claims,
    key: String,
}

impl Store {
    /// Fails with [`Refusal::InUse`] if another program has the session.
    pub(crate) fn claim(&self, id: &SessionId) -> Result<Claim> {
        let mut claims = lock(&self.claims);
        if let Some(held) = claims.get_mut(&id.key()) {
            held.claims += 1;
        } else {
            let file_lock = self.lock_session(id)?;
            // No program had the session. So a child that is stored as running must be dead.
            self.fail_interrupted(id)?;
            claims.insert(id.key(), Held { _lock: file_lock, claims: 1 });
        }
        Ok(Claim { claims: self.claims.clone(), key: id.key() })
    }

    fn lock_session(&self, id: &SessionId) -> Result<Lock> {
        let file = files::append(&self.folder().join("locks").join(id.key()))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock(file)),
            Err(TryLockError::WouldBlock) => Err(Refusal::InUse(id.clone()).into()),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let mut claims = lock(&self.claims);
        let Some(held) = claims.get_mut(&self.key) else { return };
        held.claims -= 1;
        if held.claims == 0 {
            claims.remove(&self.key);
        }
    }
}
