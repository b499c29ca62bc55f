//! The jail keeps the model's paths inside one folder, the *workspace*.
//! A prompt can only ask the model to stay there. Code can make sure.

use crate::Result;
use regex::Regex;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};
use std::sync::LazyLock;

/// Names that usually hold keys. What a model reads goes to its server, so these stay closed.
const SECRET: &str = r"(?x) ^( .*\.(env|key|pem|p12|pfx|ppk|kdbx|tfstate|tfvars)
    | id_(rsa|dsa|ecdsa|ed25519) | (mcp|token|client_secret.*|service.?account.*)\.json
    | (.*[-_.])?(credentials|secrets) (\.(json|ya?ml|toml|ini|cfg|conf|txt|csv|xml))? )$";

/// On Windows, `NUL.txt` is a device, `a.txt:b` is a hidden part of a file, and `a.` is `a`.
const RESERVED: &str = r"^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)|:|[. ]$";

// `LazyLock` compiles a pattern once, at its first use.
static IS_SECRET: LazyLock<Regex> = LazyLock::new(|| Regex::new(SECRET).expect("valid"));
static IS_RESERVED: LazyLock<Regex> = LazyLock::new(|| Regex::new(RESERVED).expect("valid"));

/// Every tool that touches a path holds one of these.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Jail {
    /// The workspace, as an absolute path with no links in it.
    pub root: PathBuf,
    /// The agent's saved conversation, which may be in the workspace. It is closed.
    pub memory_file: Option<PathBuf>,
    /// Dot-files hold keys (.env) and programs that get run (.git/hooks), so by
    /// default none is open. Lesson 15 opens ordinary ones, such as `.gitignore`.
    pub is_open_dot_file: fn(&str) -> bool,
    /// Lesson 15 uses this to find a file whose accents are stored in another way.
    pub respell: fn(PathBuf) -> PathBuf,
}

impl Jail {
    /// Makes the folder if it is not there yet.
    pub fn new(root: &Path) -> Result<Jail> {
        std::fs::create_dir_all(root)?;
        let root = root.canonicalize()?;
        Ok(Jail { root, memory_file: None, is_open_dot_file: |_| false, respell: |path| path })
    }

    /// The full path for `name`, if every part of the way stays inside.
    ///
    /// Another program could add a link just after this check. Only a sandbox
    /// in the operating system can prevent that.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        // The model reads this error, so it says what to do instead.
        let refuse = |why: &str| format!("{name:?} {why}. Use a plain path inside the workspace");

        // A model that knows where the workspace is may write the whole path.
        let relative = Path::new(name).strip_prefix(&self.root).unwrap_or(Path::new(name));

        // `components` splits `a/b.txt` into `a` and `b.txt`.
        let mut path = self.root.clone();
        for component in relative.components() {
            match component {
                Component::Normal(part) => path = (self.respell)(path.join(part)),
                Component::CurDir => continue, // `.` leads nowhere new
                _ => return Err(refuse("is absolute or uses `..`").into()),
            }
            self.check(&path).map_err(refuse)?;
        }
        Ok(path)
    }

    /// Asks the system where `path` really leads. The error is the reason to refuse it.
    fn check(&self, path: &Path) -> Result<(), &'static str> {
        let last_part = path.file_name().unwrap_or_default().to_string_lossy();
        if cfg!(windows) && IS_RESERVED.is_match(&last_part.to_lowercase()) {
            return Err("has a special meaning on Windows");
        }

        // `canonicalize` follows links. It fails for a file that is not there yet.
        // It also fails for a link to nothing, which a write would still follow.
        let real = match path.canonicalize() {
            Ok(real) => real,
            Err(_) if path.is_symlink() => return Err("is a broken link"),
            Err(_) => path.to_path_buf(),
        };

        // This compares whole names. Compared as text, `/ws_other` is in `/ws`.
        if !real.starts_with(&self.root) {
            return Err("links outside");
        }

        // We check the name and the real place, since a link makes them differ.
        if self.is_closed(path) || self.is_closed(&real) {
            return Err("is a dot-file or may hold secrets, so it is closed in any spelling");
        }
        Ok(())
    }

    /// Whether no tool may read, list or change this full path.
    pub fn is_closed(&self, path: &Path) -> bool {
        for part in self.name_of(path).to_lowercase().split('/') {
            let is_hidden = part.starts_with('.') && !(self.is_open_dot_file)(part);
            if is_hidden || IS_SECRET.is_match(part) {
                return true;
            }
        }
        self.memory_file.as_deref() == Some(path)
    }

    /// A full path as the model writes it: from the workspace, with `/` on every system.
    pub fn name_of(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.root).unwrap_or(path);
        inside.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}
