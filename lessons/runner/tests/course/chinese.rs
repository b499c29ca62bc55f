//! The workshop's Chinese pages. Each is held to the English page beside it,
//! and the other checks hold the English page to the code.

use lesson_runner::root;
use regex::Regex;
use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

/// The pages that must exist in Chinese, and any others that do.
fn pages() -> BTreeSet<PathBuf> {
    let folder = root().join("lessons");
    let mut pages = vec![folder.join("README.zh.md"), folder.join("WORKSHOP.zh.md")];
    for lesson in lesson_runner::lessons().unwrap() {
        if lesson.number <= 7 || lesson.number >= 26 {
            pages.push(lesson.folder.join("README.zh.md"));
        }
    }
    pages.extend(
        crate::pages().into_iter().filter(|page| page.to_string_lossy().ends_with(".zh.md")),
    );
    pages.into_iter().filter(|page| crate::is_chosen(page)).collect()
}

/// Each page's path, its Chinese text and its English text.
fn pairs() -> Vec<(String, String, String)> {
    let mut pairs = Vec::new();
    for page in pages() {
        let path = page.display().to_string();
        let chinese = fs::read_to_string(&path).expect(&path);
        let english = fs::read_to_string(path.replace(".zh.md", ".md")).unwrap();
        pairs.push((path, chinese, english));
    }
    pairs
}

fn code_blocks(page: &str) -> Vec<&str> {
    page.split("```").skip(1).step_by(2).collect()
}

/// The files that a page links to. A heading's anchor differs by language, so it is left out.
fn linked_files(page: &str) -> BTreeSet<String> {
    let link = Regex::new(r"\]\(([^)#\s]+)[^)]*\)").unwrap();
    link.captures_iter(page).map(|found| found[1].replace(".zh.md", ".md")).collect()
}

/// The numbers that fill a table's cell, such as a lesson's minutes or a row of the map.
fn table_numbers(page: &str) -> Vec<&str> {
    let rows = page.lines().filter(|line| line.starts_with('|'));
    let cells = rows.flat_map(|row| row.split('|')).map(str::trim);
    let numbers = Regex::new(r"^\d+(, \d+)*$").unwrap();
    cells.filter(|cell| numbers.is_match(cell)).collect()
}

#[test]
fn a_chinese_page_has_the_same_code_and_output_as_its_english_one() {
    for (path, chinese, english) in pairs() {
        let (ours, theirs) = (code_blocks(&chinese), code_blocks(&english));
        for (block, original) in ours.iter().zip(&theirs) {
            assert_eq!(block, original, "{path}");
        }
        assert_eq!(ours.len(), theirs.len(), "{path}: the number of blocks");
    }
}

#[test]
fn a_chinese_page_has_the_same_links_and_numbers_as_its_english_one() {
    let minutes = Regex::new(r"\*\*(\d+) (?:minutes|分钟)").unwrap();
    let minutes = |page: &str| minutes.captures(page).map(|found| found[1].to_string());

    for (path, chinese, english) in pairs() {
        assert_eq!(linked_files(&chinese), linked_files(&english), "{path}");
        assert_eq!(table_numbers(&chinese), table_numbers(&english), "{path}");
        assert_eq!(minutes(&chinese), minutes(&english), "{path}");
    }
}

#[test]
fn the_two_pages_link_to_each_other_and_the_translation_is_labelled() {
    for (path, chinese, english) in pairs() {
        let name = path.rsplit(['/', '\\']).next().unwrap().trim_end_matches(".zh.md");
        assert!(chinese.contains(&format!("[English]({name}.md)")), "{path}");
        assert!(english.contains(&format!("[中文]({name}.zh.md)")), "{path}");
        assert!(chinese.contains("由模型翻译"), "{path}: say that a model translated it");
    }
}
