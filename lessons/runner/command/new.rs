//! `cargo lesson new DIR [--full]`.

use crate::progress;
use lesson_runner::project::{Template, create};
use lesson_runner::{compiled, lessons, root};
use std::io;
use std::path::Path;
use std::process::ExitCode;

pub fn new(arguments: &[&str]) -> io::Result<ExitCode> {
    let (folder, template) = match *arguments {
        [folder] if !folder.starts_with('-') => (folder, Template::Small),
        [folder, "--full"] | ["--full", folder] if !folder.starts_with('-') => {
            (folder, Template::Full)
        }
        _ => return Err(io::Error::other("write `cargo lesson new DIR [--full]`")),
    };

    for file in create(Path::new(folder), template)? {
        println!("Wrote {}", file.display());
    }
    if let Err(error) = compiled::copy(root(), Path::new(folder)) {
        println!("The first build will be slower. The compiled crates were not copied: {error}");
    }

    // A project is the exercise of the one lesson that has no exercise.rs.
    for lesson in lessons()?.iter().filter(|lesson| !lesson.has("exercise.rs")) {
        progress::record(lesson, true)?;
    }
    println!("\nGo to {folder}. Its README.md says how to run, test and install your agent.");
    Ok(ExitCode::SUCCESS)
}
