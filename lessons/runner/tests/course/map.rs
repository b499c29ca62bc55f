//! The workshop guide's map of which lesson needs which, held to the crates.

use lesson_runner::{cargo, lessons, root};
use serde_json::Value;
use std::fs;

/// Every later lesson assumes part 1, so the map leaves it out.
pub const LAST_OF_PART_1: u32 = 7;

#[test]
fn the_guide_s_map_agrees_with_the_crates() {
    if crate::chosen().is_some() {
        return;
    }
    let guide = fs::read_to_string(root().join("lessons/WORKSHOP.md")).unwrap();
    let (_, after_header) = guide.split_once("| Lesson | Needs |").expect("the guide has a map");
    let rows = after_header.lines().skip(2);
    let shown: Vec<&str> = rows.take_while(|row| row.starts_with('|')).collect();

    let right = rows_from_the_crates();
    assert!(shown == right, "the map in lessons/WORKSHOP.md should be:\n{}\n", right.join("\n"));
}

/// One row for each lesson whose library uses the library of another lesson after part 1.
fn rows_from_the_crates() -> Vec<String> {
    let output = cargo().args(["metadata", "--no-deps", "--format-version=1"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap();
    let lessons = lessons().unwrap();

    let mut rows = Vec::new();
    for lesson in &lessons {
        let package = packages.iter().find(|package| package["name"] == lesson.package()).unwrap();

        let mut needs = Vec::new();
        for other in &lessons {
            if other.number > LAST_OF_PART_1 && always_uses(package, &other.package()) {
                needs.push(other.number.to_string());
            }
        }
        if !needs.is_empty() {
            rows.push(format!("| {} | {} |", lesson.number, needs.join(", ")));
        }
    }
    rows
}

/// What only a demo, a test or an optional feature uses does not count.
fn always_uses(package: &Value, name: &str) -> bool {
    package["dependencies"].as_array().unwrap().iter().any(|dependency| {
        dependency["name"] == name
            && dependency["kind"].is_null()
            && dependency["optional"] == false
    })
}
