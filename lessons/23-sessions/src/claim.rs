//! Several programs may share the data folder, but only one at a time may work on a session.
//! Each session has a lock file, and the system frees a lock however its program ends.

use crate::{Refusal, SessionId};
use lesson_common::lock;
use miniagent::{Result, files};
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::{Arc, Mutex};

/// A file to lock. It is unlocked when this is dropped.
pub(crate) struct Lock(pub File);

/// Closing the file is not enough while a command that is just starting has a copy of it.
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// For each session that one store has: its lock, and how many claims share that.
#[derive(Clone, Default)]
pub(crate) struct Claims(Arc<Mutex<HashMap<String, (Lock, usize)>>>);

/// Keeps other programs away from a session until it is dropped.
pub struct Claim(Claims, String);

impl Claims {
    /// Calls `when_free` if nobody had the session, not even this program.
    pub fn add(
        &self,
        folder: &Path,
        id: &SessionId,
        when_free: impl Fn() -> Result<()>,
    ) -> Result<Claim> {
        let mut claims = lock(&self.0);
        if let Some((_, count)) = claims.get_mut(&id.key()) {
            *count += 1;
        } else {
            let file = Lock(files::append(&folder.join(id.key()))?);
            match file.0.try_lock() {
                Err(TryLockError::WouldBlock) => return Err(Refusal::InUse(id.clone()).into()),
                other => other?,
            }
            when_free()?;
            claims.insert(id.key(), (file, 1));
        }
        Ok(Claim(self.clone(), id.key()))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let Claim(Claims(claims), key) = self;
        let mut claims = lock(claims);
        claims.entry(key.clone()).and_modify(|(_, count)| *count -= 1);
        claims.retain(|_, (_, count)| *count > 0);
    }
}
