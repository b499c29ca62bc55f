//! The idea of lesson 18: rank every text against the question, and send only the best few.
//!
//! There are two ways to rank. [`Index`] compares words, and `by_meaning` compares vectors.
//! Each finds texts that the other misses, so `fuse` joins the two rankings.

use crate::terms::{query_terms, terms};
use std::collections::HashMap;

/// How soon repeats stop helping. This, `B` and `DAMPING` are the usual values, not tuned here.
const K1: f64 = 1.2;
/// How much length counts against a text, from 0 (not at all) to 1 (in full).
const B: f64 = 0.75;
/// Added to each place in a ranking, so that the first place does not outweigh all the others.
const DAMPING: f64 = 60.0;

/// The number and the score of some texts, best first.
pub type Ranking = Vec<(usize, f64)>;

/// Like the index of a book, it leads from a term to the texts that have it. So a search never
/// looks at the other texts.
#[derive(Debug, Default)]
pub struct Index {
    /// For each term: the number of each text that has it, and how many times.
    places: HashMap<String, Vec<(usize, usize)>>,
    /// How many terms each text has.
    lengths: Vec<usize>,
    total_length: usize,
}

impl Index {
    /// Texts are numbered from 0 as they are added. The index does not keep the text itself.
    pub fn add(&mut self, text: &str) {
        let number = self.lengths.len();
        let terms = terms(text);
        self.lengths.push(terms.len());
        self.total_length += terms.len();

        let mut counts = HashMap::new();
        for term in terms {
            *counts.entry(term).or_insert(0) += 1;
        }
        for (term, count) in counts {
            self.places.entry(term).or_default().push((number, count));
        }
    }

    /// Every text that shares a term with `query`, ranked by the formula called BM25.
    pub fn search(&self, query: &str) -> Ranking {
        let texts = self.lengths.len() as f64;
        let average_length = self.total_length as f64 / texts;

        let mut scores = HashMap::new();
        for term in query_terms(query) {
            let Some(places) = self.places.get(&term) else { continue };
            let having = places.len() as f64;
            let rarity = (1.0 + (texts - having + 0.5) / (having + 0.5)).ln();

            for &(number, count) in places {
                let count = count as f64;
                let length = self.lengths[number] as f64 / average_length;
                let weight = count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length));
                *scores.entry(number).or_insert(0.0) += rarity * weight;
            }
        }
        best_first(scores)
    }
}

/// Ranks texts by how close their vectors are to the question's vector.
pub fn by_meaning(question: &[f32], vectors: &[&[f32]]) -> Ranking {
    let mut scores = HashMap::new();
    for (number, vector) in vectors.iter().enumerate() {
        scores.insert(number, cosine(question, vector));
    }
    best_first(scores)
}

/// 1 for two vectors that point the same way, and about 0 for unrelated ones.
fn cosine(a: &[f32], b: &[f32]) -> f64 {
    let lengths = dot(a, a).sqrt() * dot(b, b).sqrt();
    if lengths == 0.0 {
        return 0.0;
    }
    dot(a, b) / lengths
}

fn dot(a: &[f32], b: &[f32]) -> f64 {
    let mut sum = 0.0;
    for (x, y) in a.iter().zip(b) {
        sum += *x as f64 * *y as f64;
    }
    sum
}

/// Joins rankings by *reciprocal rank fusion*. Their scores have different scales and cannot be
/// added, so each ranking gives points for a text's place instead.
pub fn fuse(rankings: &[Ranking]) -> Ranking {
    let mut scores = HashMap::new();
    for ranking in rankings {
        for (index, (number, _score)) in ranking.iter().enumerate() {
            let place = index as f64 + 1.0;
            *scores.entry(*number).or_insert(0.0) += 1.0 / (DAMPING + place);
        }
    }
    best_first(scores)
}

fn best_first(scores: HashMap<usize, f64>) -> Ranking {
    let mut ranking: Ranking = scores.into_iter().collect();
    // The earlier text wins a tie, so the same search always gives the same order.
    ranking.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    ranking
}
