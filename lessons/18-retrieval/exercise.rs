//! Lesson 18: make rare words count. Check it with `cargo lesson check 18`.

use lesson_retrieval::terms;

/// How well `passage` answers `query`. `all` holds every passage, this one included.
#[allow(unused_variables)] // only until you use `all`
fn score(query: &str, passage: &str, all: &[&str]) -> f64 {
    let mut score = 0.0;
    for term in terms(query) {
        let count = terms(passage).into_iter().filter(|found| found == &term).count() as f64;
        // TODO: every match is worth 1, so "the the the" beats "refund". Add instead
        //     rarity * count / (count + 1)
        // where rarity is ln(1 + passages / passages that have the term).
        score += count;
    }
    score
}

mod checks;
