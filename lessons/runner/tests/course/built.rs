//! Where cargo put the demos and solutions.

use lesson_runner::{Lesson, cargo};
use serde_json::Value;
use std::{collections::HashMap, path::PathBuf, sync::LazyLock};

/// Each program by its source file. This is the build that `cargo test --workspace` has just made,
/// so asking costs nothing. Building lesson by lesson would compile shared crates many times over.
static PROGRAMS: LazyLock<HashMap<PathBuf, PathBuf>> = LazyLock::new(|| {
    let mut build = cargo();
    build.args(["test", "--no-run", "--message-format=json-render-diagnostics"]);
    match crate::chosen() {
        Some(_) => build.args(["--package", &crate::lessons()[0].package()]),
        None => build.arg("--workspace"),
    };
    let output = build.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut programs = HashMap::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let built: Value = serde_json::from_str(line).unwrap();
        if let Some(program) = built["executable"].as_str() {
            programs.insert(built["target"]["src_path"].as_str().unwrap().into(), program.into());
        }
    }
    programs
});

pub fn program(lesson: &Lesson, file: &str) -> &'static PathBuf {
    let program = PROGRAMS.get(&lesson.folder.join(file));
    program.unwrap_or_else(|| panic!("{}: Cargo.toml has no target for {file}", lesson.name))
}
