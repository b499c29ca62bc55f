//! What a file must contain, and whether it does.

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

#[derive(Serialize, Deserialize)]
pub struct Checksum {
    pub name: String,
    pub size: u64,
    /// Hugging Face gives a SHA-256 for a large file, and git's shorter hash for a small one.
    pub hash: String,
}

const GIT_HASH_LENGTH: usize = 40;

impl Checksum {
    pub fn of(folder: &Path, name: &str) -> io::Result<Checksum> {
        let path = folder.join(name);
        let hash = hash(&path, Context::new(&SHA256))?;
        Ok(Checksum { name: name.to_string(), size: path.metadata()?.len(), hash })
    }

    pub fn matches(&self, path: &Path) -> io::Result<bool> {
        if path.metadata()?.len() != self.size {
            return Ok(false);
        }
        let mut context = Context::new(&SHA256);
        if self.hash.len() == GIT_HASH_LENGTH {
            context = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
            context.update(format!("blob {}\0", self.size).as_bytes());
        }
        Ok(hash(path, context)?.eq_ignore_ascii_case(&self.hash))
    }
}

fn hash(path: &Path, mut context: Context) -> io::Result<String> {
    let mut file = BufReader::with_capacity(1 << 18, File::open(path)?);
    while !file.fill_buf()?.is_empty() {
        context.update(file.buffer());
        file.consume(file.buffer().len());
    }
    Ok(context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
