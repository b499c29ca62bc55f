//! Writes a Cargo project of the learner's own, from a template.
//!
//! A template is a folder. Its file `X.in` is written as `X`, with `{{name}}` and `{{checkout}}`
//! filled in. Its other files are copied as they are.

use crate::{cargo, root};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

/// Names that Cargo refuses for a program, or that the project's own dependencies have.
const TAKEN_NAMES: [&str; 6] = ["build", "deps", "examples", "incremental", "miniagent", "test"];

#[derive(Clone, Copy, Debug)]
pub enum Template {
    /// Lesson 26's agent, with one tool of its own.
    Small,
    /// Lesson 23's agent, with every part of the course.
    Full,
}

impl Template {
    fn folder(self) -> PathBuf {
        match self {
            Template::Small => root().join("lessons/26-your-agent/template"),
            Template::Full => root().join("lessons/23-sessions/template"),
        }
    }
}

/// Writes the project, and returns its files. If any of them exists already, it writes nothing.
pub fn create(folder: &Path, template: Template) -> io::Result<Vec<PathBuf>> {
    let name = package_name(folder)?;
    let mut files = Vec::new();
    read_template(&template.folder(), folder, &name, &mut files)?;

    // With the course's lock file, the project uses the crates that are downloaded already.
    files.push((folder.join("Cargo.lock"), fs::read_to_string(root().join("Cargo.lock"))?));
    files.sort();

    for (path, _) in &files {
        // Unlike `exists`, this also notices a link that leads nowhere.
        if path.symlink_metadata().is_ok() {
            let problem = format!("{} exists, so nothing was written", path.display());
            return Err(io::Error::other(format!("{problem}. Choose a new folder")));
        }
    }

    let mut written = Vec::new();
    for (path, text) in files {
        if let Err(error) = write_new(&path, &text) {
            return Err(io::Error::other(format!("cannot write {}: {error}", path.display())));
        }
        written.push(path);
    }
    trim_lock_file(folder)?;
    Ok(written)
}

/// The folder's name as Cargo wants it: `My Agent` becomes `my-agent`.
fn package_name(folder: &Path) -> io::Result<String> {
    let folder = path::absolute(folder)?;
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();

    let mut words = Vec::new();
    for word in folder_name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
        if !word.is_empty() {
            words.push(word);
        }
    }
    let name = words.join("-");

    if name.is_empty() {
        return Ok("my-agent".to_string());
    }
    let starts_with_letter = name.starts_with(|c: char| c.is_ascii_alphabetic());
    let locked = fs::read_to_string(root().join("Cargo.lock"))?;
    let taken = TAKEN_NAMES.contains(&&*name) || locked.contains(&format!("name = \"{name}\""));
    if taken || !starts_with_letter {
        return Ok(format!("my-{name}"));
    }
    Ok(name)
}

/// Adds each file below `source` to `files`, as its path below `destination` and its text.
fn read_template(
    source: &Path,
    destination: &Path,
    name: &str,
    files: &mut Vec<(PathBuf, String)>,
) -> io::Result<()> {
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        let path = destination.join(entry.file_name());

        if entry.file_type()?.is_dir() {
            read_template(&entry.path(), &path, name, files)?;
        } else if path.extension() == Some("in".as_ref()) {
            let text = fs::read_to_string(entry.path())?;
            files.push((path.with_extension(""), fill_in(&text, name)));
        } else {
            files.push((path, fs::read_to_string(entry.path())?));
        }
    }
    Ok(())
}

fn fill_in(text: &str, name: &str) -> String {
    // The path goes between double quotes in Cargo.toml, and on Windows it has backslashes.
    let checkout = root().to_string_lossy().replace('\\', "\\\\").replace('"', "\\\"");
    text.replace("{{name}}", name).replace("{{checkout}}", &checkout)
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(text.as_bytes())
}

/// Drops the crates that the project does not use, so that `--locked` works at once.
fn trim_lock_file(folder: &Path) -> io::Result<()> {
    let manifest = path::absolute(folder.join("Cargo.toml"))?;
    let update = ["update", "--workspace", "--offline", "--manifest-path"];

    // This fails if some crates were never downloaded. Then the first build does the same job.
    cargo().args(update).arg(manifest).output()?;
    Ok(())
}
