//! The core stays small enough to read in an afternoon.

use std::{fs, path::Path};

fn source(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |path: &Path| match path.extension() {
        None if path.is_dir() => source(path),
        Some(extension) if extension == "rs" => fs::read_to_string(path).unwrap(),
        _ => String::new(),
    };
    paths.map(|path| text(&path)).collect()
}

/// The lines of code and the lines of comments. Blank lines count as neither.
fn count(folder: &str) -> (usize, usize) {
    let source = source(Path::new(folder));
    let lines: Vec<&str> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let comments = lines.iter().filter(|line| line.starts_with("//")).count();
    (lines.len() - comments, comments)
}

/// If a limit is in the way, leave something out, or say so. Never pack the code.
#[test]
fn the_code_is_short_and_well_commented() {
    let (all, comments) = count("src");
    let agent = all - count("src/guards").0;
    println!("{agent} lines of code outside the guards, {all} in all, and {comments} of comments");

    assert!(agent <= 1950, "{agent} lines of code outside the guards");
    assert!(all <= 2400, "{all} lines of code in all");
    assert!(comments * 3 >= all, "{comments} lines of comments to {all} of code");
}

/// rustfmt leaves strings, comments and macros as they are, so lines could hide there.
#[test]
fn no_line_is_too_wide() {
    let source = source(Path::new("src"));
    assert_eq!(source.lines().find(|line| line.chars().count() > 100), None);
}

#[test]
fn the_core_has_exactly_seven_dependencies() {
    let manifest = fs::read_to_string("Cargo.toml").unwrap();
    let section = manifest.lines().skip_while(|line| *line != "[dependencies]").skip(1);
    let entries = section.take_while(|line| !line.starts_with('['));
    let names = entries.filter_map(|line| line.split(['.', ' ']).next());
    let names: Vec<&str> = names.filter(|name| !["", "#"].contains(name)).collect();
    assert_eq!(names, ["dotenvy", "evalexpr", "regex", "rustyline", "serde", "serde_json", "ureq"]);
}
