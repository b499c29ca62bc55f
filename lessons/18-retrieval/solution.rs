//! Lesson 18's solution.

use lesson_retrieval::terms;

/// How well `passage` answers `query`. `all` holds every passage, this one included.
fn score(query: &str, passage: &str, all: &[&str]) -> f64 {
    let mut score = 0.0;
    for term in terms(query) {
        let count = terms(passage).into_iter().filter(|found| found == &term).count() as f64;
        if count == 0.0 {
            continue; // perhaps no passage has it, and we must not divide by zero
        }
        let having = all.iter().filter(|other| terms(other).contains(&term)).count() as f64;
        let rarity = (1.0 + all.len() as f64 / having).ln();
        score += rarity * count / (count + 1.0);
    }
    score
}

mod checks;
