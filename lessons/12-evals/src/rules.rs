//! The rules: checks that cost nothing and never change their mind. Each failure is a sentence.

use crate::{Case, ExpectedFile};
use miniagent::{Result, files};
use regex::Regex;
use std::{path::Path, sync::LazyLock};

/// What is wrong with an attempt. Nothing means that it passed.
pub fn failures(
    case: &Case,
    answer: &str,
    tools_called: &[String],
    workspace: &Path,
) -> Vec<String> {
    let mut failures = Vec::new();
    for tool in &case.expected_tools {
        if !tools_called.contains(tool) {
            failures.push(format!("{tool} was not called"));
        }
    }
    for text in &case.expected_contains {
        if !mentions(answer, text) {
            failures.push(format!("the answer lacks {text:?}"));
        }
    }
    for text in &case.forbidden_contains {
        if mentions(answer, text) {
            failures.push(format!("the answer has {text:?}"));
        }
    }
    for file in &case.expected_files {
        if let Err(problem) = check_file(file, workspace) {
            failures.push(format!("{}: {problem}", file.path));
        }
    }
    failures
}

fn check_file(expected: &ExpectedFile, workspace: &Path) -> Result<()> {
    let path = workspace.join(&expected.path);
    match (expected.must_exist.unwrap_or(true), path.symlink_metadata().is_ok()) {
        (true, true) => {}
        (false, false) => return Ok(()),
        (true, false) => return Err("it is missing".into()),
        (false, true) => return Err("it should not exist".into()),
    }
    // An agent with a shell can make links.
    if !path.canonicalize()?.starts_with(workspace.canonicalize()?) {
        return Err("it links outside the workspace".into());
    }
    let size = if path.is_file() { path.metadata()?.len() } else { 0 };
    if let Some(least) = expected.min_size_bytes.filter(|least| size < *least) {
        return Err(format!("it has {size} bytes, and needs {least}").into());
    }
    if expected.content_contains.is_empty() && expected.content_lacks.is_empty() {
        return Ok(());
    }
    let text = files::read_text(&path, 10_000_000)?.replace("\r\n", "\n");
    let holds = |wanted: &&String| has(&text, &wanted.replace("\r\n", "\n"));
    if let Some(wanted) = expected.content_contains.iter().find(|wanted| !holds(wanted)) {
        return Err(format!("it lacks {wanted:?}").into());
    }
    match expected.content_lacks.iter().find(holds) {
        Some(unwanted) => Err(format!("it has {unwanted:?}").into()),
        None => Ok(()),
    }
}

/// Whether an answer says `wanted`, in any letter case. A number must be the whole number: `1250`
/// is found in `1,250.00`, but not in `31250`, `-1250` or `1250.5`.
pub fn mentions(answer: &str, wanted: &str) -> bool {
    static GROUPED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("([A-Za-z]-)?[0-9]+(,[0-9]+)+").expect("the pattern is valid"));
    let plain = |text: &str| {
        let ungroup = |found: &regex::Captures| {
            let mut groups = found[0].split(',');
            // In a row such as `FT-101,120` or `2025,120`, the comma parts two numbers.
            let leads =
                found.get(1).is_none() && groups.next().is_some_and(|first| first.len() <= 3);
            let thousands = leads && groups.all(|group| group.len() == 3);
            if thousands { found[0].replace(',', "") } else { found[0].to_string() }
        };
        GROUPED.replace_all(text, ungroup).to_lowercase()
    };
    has(&plain(answer), &plain(wanted))
}

/// Like `contains`, but a match may not begin or end in the middle of a number.
fn has(text: &str, wanted: &str) -> bool {
    let digit = |letter: char| letter.is_ascii_digit();
    let word = |letter: char| letter.is_ascii_alphanumeric();
    let last_word = wanted.rsplit(|letter| !digit(letter) && letter != '.').next();
    let has_decimals = last_word.is_some_and(|number| number.contains('.'));
    text.match_indices(wanted).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + wanted.len()..]);
        let begins_inside = before.strip_suffix('.').unwrap_or(before).ends_with(digit);
        // Zeros after the decimal point change nothing.
        let decimals = if has_decimals { Some(after) } else { after.strip_prefix('.') };
        let rest = decimals.map_or(after, |decimals| decimals.trim_start_matches('0'));
        // In `FT-60` and `50-60` the dash joins two words. Anywhere else it is a sign.
        let negative = before.strip_suffix(['-', '−']).is_some_and(|rest| !rest.ends_with(word));
        let cuts_the_start = wanted.starts_with(digit) && (begins_inside || negative);
        let cuts_the_end = wanted.ends_with(digit) && rest.starts_with(digit);
        !cuts_the_start && !cuts_the_end
    })
}
