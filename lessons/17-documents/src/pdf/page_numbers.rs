//! Which pages are wanted, such as `1,4-6`.

use miniagent::Result;
use std::collections::BTreeSet;

/// The pages in order, each once. A range may run past the end, since a model cannot know the
/// length before its first call.
pub fn parse(text: &str, count: usize) -> Result<Vec<usize>> {
    let plain = text.replace(['[', ']', '"'], "").replace('–', "-").replace(['，', ';'], ",");
    let advice = || format!("`pages` is {text:?}. Write it like 2 or 1,4-6, or leave it out");

    let mut pages = BTreeSet::new();
    for part in plain.split(',').map(str::trim).filter(|part| !part.is_empty()) {
        let part = if part.eq_ignore_ascii_case("all") { "1-" } else { part };
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let first: usize = first.trim().parse().map_err(|_| advice())?;
        let last = if last.is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
        let last = last.map_err(|_| advice())?;
        if first == 0 || first > last {
            return Err(advice().into());
        } else if first > count {
            return Err(format!("there is no page {first}. The last is page {count}").into());
        }
        pages.extend(first..=last.min(count));
    }
    Ok(if pages.is_empty() { (1..=count).collect() } else { pages.into_iter().collect() })
}

/// The other way: `[1, 4, 5, 6]` becomes `1,4-6`.
pub fn write(pages: &[usize]) -> String {
    let mut parts = Vec::new();
    for run in pages.chunk_by(|page, next| page + 1 == *next) {
        match run {
            [first, .., last] => parts.push(format!("{first}-{last}")),
            _ => parts.push(run[0].to_string()),
        }
    }
    parts.join(",")
}
