//! Lessons 1 to 7 promise a tour of the whole core.

use lesson_kit::root;
use std::{fs, path::Path};

/// The files below `folder`, each as a path from the top of the checkout.
fn files_in(folder: &str) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(root().join(folder)).unwrap().flatten() {
        let path = format!("{folder}/{}", entry.file_name().display());
        if entry.path().is_dir() {
            files.extend(files_in(&path));
        } else if Path::new(&path).extension().is_some_and(|ending| ending == "rs") {
            files.push(path);
        }
    }
    files
}

#[test]
fn the_pages_of_lessons_1_to_7_link_to_every_file_of_the_core() {
    let mut pages = String::new();
    for entry in fs::read_dir(root().join("lessons")).unwrap().flatten() {
        if ("01".."08").contains(&&*entry.file_name().to_string_lossy()) {
            pages += &fs::read_to_string(entry.path().join("README.md")).unwrap();
        }
    }

    let mut missing = files_in("src");
    missing.retain(|file| !pages.contains(&format!("](../../{file})")));
    assert!(missing.is_empty(), "no page from 1 to 7 links to {missing:?}");
}
