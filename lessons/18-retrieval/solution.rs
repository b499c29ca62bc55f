//! Lesson 18's solution.

use lesson_retrieval::terms;

/// The positions in `passages` of those that share a term with `query`, with the best first.
pub fn search(query: &str, passages: &[&str]) -> Vec<usize> {
    let mut all_terms = Vec::new();
    for passage in passages {
        all_terms.push(terms(passage));
    }

    let mut scores = vec![0.0; passages.len()];
    for term in terms(query) {
        let having = all_terms.iter().filter(|found| found.contains(&term)).count() as f64;
        if having == 0.0 {
            continue; // we must not divide by zero
        }
        let rarity = (1.0 + passages.len() as f64 / having).ln();

        for (position, found) in all_terms.iter().enumerate() {
            let count = found.iter().filter(|other| **other == term).count() as f64;
            scores[position] += rarity * count / (count + 1.0);
        }
    }

    let mut positions: Vec<usize> = (0..passages.len()).collect();
    positions.retain(|position| scores[*position] > 0.0);
    positions.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    positions
}

#[cfg(test)]
mod checks;
