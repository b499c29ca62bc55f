//! Lesson 18: write the search. Check it with `cargo lesson check 18`.
//! See it work with `cargo lesson run 18`.

#[allow(unused_imports)] // only until you use `terms`
use lesson_retrieval::terms;

/// The positions in `passages` of those that share a term with `query`, with the best first.
///
/// - `terms(text)` gives a text's terms, as a `Vec<String>`.
/// - A term that few passages have must count for more than a term that many have.
/// - A repeat of a term must help, but less than a match of another term.
#[allow(unused_variables)] // only until you use `query`
pub fn search(query: &str, passages: &[&str]) -> Vec<usize> {
    // TODO: this returns every passage, in the order in which they were written.
    (0..passages.len()).collect()
}

#[cfg(test)]
mod checks;
