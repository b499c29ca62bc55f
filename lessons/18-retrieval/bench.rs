//! The hit rate on this course's pages, and the time on one, ten and a hundred copies of them:
//! `cargo run --release -p lesson-retrieval --example bench-18`. Add numbers for other sizes.

mod course;

use lesson_retrieval::{Library, add_tools};
use miniagent::{Jail, Registry, Result, json};
use std::time::Instant;

fn main() -> Result<()> {
    let mut sizes = Vec::new();
    for argument in std::env::args().skip(1) {
        sizes.push(argument.parse().map_err(|_| format!("{argument:?} is no number of copies"))?);
    }
    if sizes.is_empty() {
        sizes = vec![1, 10, 100];
    }
    hit_rate()?;
    sizes.into_iter().try_for_each(time)
}

fn hit_rate() -> Result<()> {
    let folder = lesson_kit::tempdir()?;
    course::copy_pages(folder.path())?;
    let mut library = Library::new(&Jail::new(folder.path())?);
    library.refresh(".")?;
    println!("{} passages\n{}", library.passages().len(), course::hit_rates(&library)?);
    for question in course::questions()? {
        if course::rank(&library, &question).is_none_or(|rank| rank > 5) {
            println!("  missed {}: {}", question.lesson, question.text);
        }
    }
    Ok(())
}

/// Times whole calls of the tool, so each search includes its look for changed files.
fn time(copies: usize) -> Result<()> {
    let folder = lesson_kit::tempdir()?;
    let mut bytes = 0;
    for copy in 0..copies {
        bytes += course::copy_pages(&folder.path().join(copy.to_string()))?;
    }
    let mut tools = Registry::default();
    add_tools(&mut tools, &Jail::new(folder.path())?);
    let mut times = Vec::new();
    for question in course::questions()? {
        let started = Instant::now();
        tools.find("search_documents")?.call(&json!({"query": question.text}))?;
        times.push(started.elapsed());
    }
    let first = times.remove(0);
    times.sort();
    let median = times[times.len() / 2];
    println!(
        "{copies} x, {} kB: first search {first:.1?}, later ones {median:.1?} (median)",
        bytes / 1000
    );
    Ok(())
}
