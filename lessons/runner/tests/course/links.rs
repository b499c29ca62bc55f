//! Links between the project's own pages and files.

use lesson_runner::root;
use regex::Regex;
use std::fs;

/// The anchors that GitHub makes from a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let headings = page.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let text = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        text.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_resolves() {
    if crate::chosen().is_some() {
        return; // a lesson being written may link to ones that are not there yet
    }
    let code = Regex::new(r"(?s)```.*?```|`[^`\n]*`").unwrap();
    let link = Regex::new(r"\]\(([^)#\s]*)(?:#([^)\s]*))?\)").unwrap();
    let mut broken = Vec::new();
    for page in crate::pages() {
        let text = fs::read_to_string(&page).unwrap();
        for found in link.captures_iter(&code.replace_all(&text, "")) {
            let target = match &found[1] {
                outside if outside.contains("://") => continue,
                "" => page.clone(),
                path => page.with_file_name(path),
            };
            let anchors = anchors(&fs::read_to_string(&target).unwrap_or_default());
            let anchored = found.get(2).is_none_or(|name| anchors.contains(&name.as_str().into()));
            if !target.exists() || !anchored {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn the_syllabus_links_to_every_lesson() {
    let syllabus = fs::read_to_string(root().join("lessons/README.md")).unwrap();
    for lesson in crate::lessons() {
        let link = format!("]({:02}-{}/README.md)", lesson.number, lesson.name);
        let minutes = format!("| {} |", lesson_runner::minutes(lesson.page()).unwrap_or_default());
        let listed = syllabus.lines().any(|row| row.contains(&link) && row.contains(&minutes));
        assert!(listed || crate::chosen().is_some(), "the syllabus lacks {link} with {minutes}");
    }
}
