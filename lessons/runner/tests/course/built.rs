//! Where cargo put the demos and solutions.

use lesson_runner::{Lesson, cargo};
use serde_json::Value;
use std::{collections::HashMap, path::PathBuf, sync::LazyLock};

/// A package's Cargo.toml, and the name of one of its targets.
type Target = (PathBuf, String);

/// Each target's program. This is the build that `cargo test --workspace` has just made, so asking
/// costs nothing. Building lesson by lesson would compile shared crates many times over.
static PROGRAMS: LazyLock<HashMap<Target, PathBuf>> = LazyLock::new(|| {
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
            let manifest = built["manifest_path"].as_str().unwrap();
            let name = built["target"]["name"].as_str().unwrap();
            programs.insert((manifest.into(), name.into()), program.into());
        }
    }
    programs
});

/// `target` is a name such as `demo-04` or `solution`.
pub fn program(lesson: &Lesson, target: &str) -> &'static PathBuf {
    let program = PROGRAMS.get(&(lesson.folder.join("Cargo.toml"), target.to_string()));
    program.unwrap_or_else(|| panic!("{}: Cargo.toml has no target named {target}", lesson.name))
}

/// `cargo lesson` itself. Cargo builds it beside the folder of this test.
pub fn runner() -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let build = ["build", "--package", "lesson-runner", "--example", "lesson"];
    assert!(cargo().args(build).output().unwrap().status.success());
    test.with_file_name(format!("../examples/lesson{}", std::env::consts::EXE_SUFFIX))
}
