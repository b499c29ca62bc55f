//! BM25: a text scores for each term that it shares with the question. Rare terms count for more,
//! repeats count for less and less, and a long text gets no prize for its length.

use crate::terms::{query_terms, terms};
use std::collections::HashMap;

/// How soon repeats stop helping. This and `B` are the customary values, not tuned here.
const K1: f64 = 1.2;
/// How much length is held against a text, from 0 (not at all) to 1 (in full).
const B: f64 = 0.75;

/// Like the index of a book, it leads from a term to the texts that have it. So a search never
/// looks at the others.
#[derive(Debug, Default)]
pub struct Index {
    /// For each term: the number of each text that has it, and how many times.
    places: HashMap<String, Vec<(usize, usize)>>,
    /// How many terms each text has.
    lengths: Vec<usize>,
    total_length: usize,
}

impl Index {
    /// Texts are numbered from 0 as they are added. The text itself is yours to keep.
    pub fn add(&mut self, text: &str) {
        let (number, terms) = (self.lengths.len(), terms(text));
        self.lengths.push(terms.len());
        self.total_length += terms.len();
        for term in terms {
            let places = self.places.entry(term).or_default();
            match places.last_mut() {
                Some((last, count)) if *last == number => *count += 1,
                _ => places.push((number, 1)),
            }
        }
    }

    /// The number and score of every text that shares a term with `query`, best first.
    pub fn search(&self, query: &str) -> Vec<(usize, f64)> {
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
        let mut ranked: Vec<(usize, f64)> = scores.into_iter().collect();
        // The earlier text wins a tie, so the same search always gives the same order.
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        ranked
    }
}
