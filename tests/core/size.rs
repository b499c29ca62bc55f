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

#[test]
fn the_core_is_about_a_thousand_lines_and_a_fifth_comments() {
    let source = source(Path::new("src"));
    let lines: Vec<&str> = source.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let comments = lines.iter().filter(|line| line.starts_with("//")).count();
    let code = lines.len() - comments;
    assert!(code <= 1000, "{code} lines of code");
    assert!(lines.len() <= 1250, "{} lines in all", lines.len());
    assert!(comments * 5 >= lines.len(), "{comments} lines of comments in {}", lines.len());
    // rustfmt leaves strings, comments and macros as they are, so lines could hide there.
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
