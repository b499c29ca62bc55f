//! The hit rate on this course's pages, and the time on one, ten and a hundred copies of them:
//! `cargo run --release -p lesson-retrieval --example bench-18`. Add numbers for other sizes.
//! With EMBEDDING_MODEL set, it also gives the hit rate by words and meaning together.

mod course;

use lesson_retrieval::{Embedder, Library, add_tools};
use miniagent::{Config, Jail, Registry, Result, json};
use std::time::Instant;

fn main() -> Result<()> {
    let mut sizes = Vec::new();
    for argument in std::env::args().skip(1) {
        sizes
            .push(argument.parse().map_err(|_| format!("{argument:?} is not a number of copies"))?);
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
    println!("{} passages\nBy words:", library.passages().len());
    report(&library, None)?;

    if let Some(embedder) = Embedder::from_config(&Config::load()?)? {
        println!("By words and meaning:");
        let started = Instant::now();
        report(&library, Some(&embedder))?;
        println!("That took {:.0?}, with the embedding of every passage", started.elapsed());
    }
    Ok(())
}

fn report(library: &Library, embedder: Option<&Embedder>) -> Result<()> {
    println!("{}", course::hit_rates(library, embedder)?);
    for question in course::questions()? {
        if course::rank(library, embedder, &question)?.is_none_or(|rank| rank > 5) {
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
    add_tools(&mut tools, &Jail::new(folder.path())?, None);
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
