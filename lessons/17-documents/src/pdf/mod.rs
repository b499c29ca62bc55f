//! A PDF, one page at a time.

mod drawings;
mod pages;

use crate::{Document, Place};
use miniagent::{Result, Value};
use pages::Pdf;
use std::collections::BTreeSet;

pub fn read(bytes: Vec<u8>, args: &Value, document: &mut Document) -> Result<()> {
    let pdf = Pdf::open(bytes, &mut document.gaps)?;
    document.notes = document.gaps.clone();
    document.last = pdf.page_count;
    let mut wanted = page_numbers(&args["pages"], document.last)?;

    // A long scan should give one error, and not a result full of notes.
    if let Err(problem) = pdf.page(wanted[0])
        && wanted.iter().all(|number| pdf.page(*number).is_err())
    {
        if wanted.len() == document.last {
            return Err(problem);
        }
        return Err(format!("page {} of {}: {problem}", wanted[0], document.last).into());
    }

    wanted.retain(|number| *number >= document.first);
    for number in wanted {
        let (mut text, gaps) = match pdf.page(number) {
            Ok(page) => page,
            Err(problem) => (String::new(), vec![format!("not read: {problem}")]),
        };
        for gap in gaps {
            text.insert_str(0, &format!("[{gap}]\n"));
            document.gaps.push(format!("page {number}: {gap}"));
        }
        if !document.add(Place::Page(number), text.trim_end().to_string()) {
            break;
        }
    }
    Ok(())
}

/// The pages in `"1,4-6"` or `[1, 3]`, in order and each once. A range may run past the end, since
/// a model cannot know the length before its first call.
fn page_numbers(asked: &Value, count: usize) -> Result<Vec<usize>> {
    let text = asked.to_string().to_lowercase().replace(['[', ']', '"', ' '], "");
    let text = text.replace('–', "-").replace(['，', ';'], ",");
    let advice = || format!("`pages` is {asked}. Write it like 2 or 1,4-6, or leave it out");
    if matches!(text.as_str(), "null" | "all" | "") {
        return Ok((1..=count).collect());
    }

    let mut pages = BTreeSet::new();
    for part in text.split_terminator(',') {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let first: usize = first.parse().map_err(|_| advice())?;
        let last = if last.is_empty() { usize::MAX } else { last.parse().map_err(|_| advice())? };
        if first == 0 || first > last {
            return Err(advice().into());
        } else if first > count {
            return Err(format!("there is no page {first}. The last is page {count}").into());
        }
        pages.extend(first..=last.min(count));
    }
    Ok(pages.into_iter().collect())
}
