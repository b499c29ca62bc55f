//! Which lessons the learner has finished. Each is an empty file, in a folder that git ignores.

use lesson_runner::{Lesson, lessons, root};
use std::path::PathBuf;
use std::{fs, io};

fn folder() -> PathBuf {
    root().join(".scratch/done")
}

pub fn is_done(lesson: &Lesson) -> bool {
    folder().join(&lesson.name).exists()
}

pub fn record(lesson: &Lesson, done: bool) -> io::Result<()> {
    let mark = folder().join(&lesson.name);
    if done {
        fs::create_dir_all(folder())?;
        fs::write(mark, "")?;
    } else if mark.exists() {
        fs::remove_file(mark)?;
    }
    Ok(())
}

/// The lessons, in the order of the syllabus's tables.
pub fn course() -> io::Result<Vec<Lesson>> {
    let syllabus = fs::read_to_string(root().join("lessons/README.md"))?;
    let mut course = lessons()?;
    course.sort_by_key(|lesson| {
        syllabus.find(&format!("| [{}. ", lesson.number)).unwrap_or(usize::MAX)
    });
    Ok(course)
}

/// The first lesson that is not done. With `after`, only the lessons that follow that one count.
pub fn next(after: Option<&Lesson>) -> io::Result<Option<Lesson>> {
    let mut rest = course()?.into_iter();
    if let Some(after) = after {
        rest.find(|lesson| lesson.number == after.number);
    }
    Ok(rest.find(|lesson| !is_done(lesson)))
}
