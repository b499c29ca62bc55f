//! The finale's project: one function with a bug, and a test that fails.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub const FILE: &str = "src/lib.rs";
pub const BUG: &str = "tins * 9 - 4";
pub const FIX: &str = "tins * 9 + 4";
const CODE: &str = include_str!("../project/src/lib.rs");

/// Makes the folder `prices` inside `parent`, and returns it.
pub fn create(parent: &Path) -> io::Result<PathBuf> {
    let project = parent.join("prices");
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("Cargo.toml"), include_str!("../project/Cargo.toml.in"))?;
    fs::write(project.join(FILE), CODE)?;
    Ok(project)
}

/// The lines that were removed and added. A model may say "fixed" when it has changed nothing.
pub fn changes(project: &Path) -> io::Result<String> {
    let code = fs::read_to_string(project.join(FILE))?;
    if code == CODE {
        return Ok(format!("{FILE} did not change."));
    }

    let mut report = format!("What changed in {FILE}:");
    for (label, lines, other) in [("old", CODE, code.as_str()), ("new", code.as_str(), CODE)] {
        for line in lines.lines() {
            if !other.lines().any(|other| other == line) {
                report += &format!("\n{label}: {line}");
            }
        }
    }
    Ok(report)
}
