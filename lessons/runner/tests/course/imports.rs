//! A lesson's library imports another lesson only for that lesson's idea.
//! A helper that two lessons need belongs in `common`, or a learner compiles a whole lesson for it.

use crate::circles::paths;
use crate::map::LAST_OF_PART_1;
use lesson_runner::Lesson;
use std::fs;

/// From here on, the lessons put all the others together.
const FIRST_OF_THE_PRODUCT: u32 = 23;

#[test]
fn a_lesson_that_imports_another_uses_a_type_of_its_idea() {
    let mut others = lesson_runner::lessons().unwrap();
    others.retain(|other| other.number > LAST_OF_PART_1);

    let mut faults = Vec::new();
    for lesson in crate::lessons().iter().filter(|lesson| lesson.number < FIRST_OF_THE_PRODUCT) {
        if !lesson.has("src/lib.rs") {
            continue;
        }
        let files = crate::files(&lesson.folder.join("src"), "rs");
        let code: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
        let paths = paths(&code);

        for other in &others {
            let name = other.package().replace('-', "_");
            let from_other = paths.iter().filter(|path| path[0] == name);
            let used: Vec<&String> = from_other.flat_map(|path| &path[1..]).collect();

            if !used.is_empty() && !used.iter().any(|name| is_type_of_idea(other, name)) {
                faults.push(format!("{} imports {} for {used:?}", lesson.number, other.number));
            }
        }
    }
    assert!(faults.is_empty(), "move these to lessons/common:\n{}", faults.join("\n"));
}

fn is_type_of_idea(lesson: &Lesson, name: &str) -> bool {
    let idea = fs::read_to_string(crate::idea_file(lesson).unwrap()).unwrap();
    let code = idea.lines().filter(|line| !line.trim().starts_with("//"));
    let mut words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric()));
    name.starts_with(char::is_uppercase) && words.any(|word| word == name)
}
