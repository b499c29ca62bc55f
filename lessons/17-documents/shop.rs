//! The shop's files, for the demo and for `run.rs`.

use lesson_kit::Lesson;
use miniagent::{Jail, Result};
use std::fs;

/// The workspace. The samples go only into the lesson's own scratch folder, never into yours.
pub fn workspace(lesson: &Lesson) -> Result<Jail> {
    let jail = lesson.config.jail()?;
    if !jail.root.starts_with(lesson.folder.canonicalize()?) {
        return Ok(jail);
    }

    for sample in fs::read_dir(lesson_kit::root().join("lessons/17-documents/samples"))? {
        let sample = sample?;
        let copy = jail.root.join(sample.file_name());
        if !copy.exists() {
            fs::copy(sample.path(), copy)?;
        }
    }
    Ok(jail)
}
