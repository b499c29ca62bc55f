//! From text to terms. Questions and passages go through the same function, so a word becomes
//! the same term in both.

use rust_stemmers::{Algorithm, Stemmer};
use std::collections::BTreeSet;
use unicode_normalization::UnicodeNormalization;

/// Questions are full of these words. Documents rarely say `I` or `my`, so BM25 would count them as
/// rare words, and rank by them.
const QUESTION_WORDS: &str = "i me my we our you your \
    how what when where which who why \
    am is are was were do does did can could would should";

/// Words in lower case, cut to their English stem. Chinese has no spaces to split at, so it gives
/// each character and each pair of neighbours: `绿茶` is then found inside `龙井绿茶`.
pub fn terms(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut terms = Vec::new();
    let mut word = String::new();
    let mut previous = None;
    // The added space ends the last word.
    for letter in plain(text).chars().chain([' ']) {
        if letter.is_alphanumeric() && !is_unspaced(letter) {
            word.push(letter);
        } else if !word.is_empty() {
            terms.push(stemmer.stem(&word).into_owned());
            word.clear();
        }
        if is_unspaced(letter) {
            terms.push(letter.to_string());
            if let Some(previous) = previous {
                terms.push(format!("{previous}{letter}"));
            }
            previous = Some(letter);
        } else if !letter.is_whitespace() {
            previous = None; // a pair may cross a line break, but not a comma
        }
    }

    for word in words_cut_by_hyphens(text) {
        terms.push(stemmer.stem(&plain(&word)).into_owned());
    }
    terms
}

/// `termi-` at the end of a line and `nation` on the next are one word, but `well-` and `known` are
/// two. We cannot tell which it is, so the joined word is a term as well as its halves.
fn words_cut_by_hyphens(text: &str) -> Vec<String> {
    let is_not_letter = |letter: char| !letter.is_alphabetic() || is_unspaced(letter);
    let mut words = Vec::new();
    for (line, next) in text.lines().zip(text.lines().skip(1)) {
        let Some(line) = line.trim_end().strip_suffix(['-', '‐', '\u{AD}']) else { continue };
        let start = line.rsplit(is_not_letter).next().unwrap_or_default();
        let end = next.trim_start().split(is_not_letter).next().unwrap_or_default();
        if !start.is_empty() && !end.is_empty() {
            words.push(format!("{start}{end}"));
        }
    }
    words
}

/// A query's terms, each once. Two Chinese characters by themselves are one word, so only their
/// pair is looked for: `发票`, an invoice, should not find `发货`, a shipment.
pub(crate) fn query_terms(query: &str) -> BTreeSet<String> {
    let mut wanted = BTreeSet::new();
    for word in query.split_whitespace() {
        match terms(word).as_slice() {
            [first, second, pair] if format!("{first}{second}") == *pair => {
                wanted.insert(pair.clone());
            }
            all => wanted.extend(all.iter().cloned()),
        }
    }

    let question_words = BTreeSet::from_iter(terms(QUESTION_WORDS));
    if wanted.is_subset(&question_words) {
        return wanted; // there is nothing else to look for
    }
    wanted.retain(|term| !question_words.contains(term));
    wanted
}

/// Makes one spelling of `Café` and `cafe`, and of `ＰＤＦ` and `pdf`.
fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.to_lowercase();
    }
    // Take each letter apart, drop accents and unseen hyphens, and put the rest together again.
    let kept = text.nfkd().filter(|part| !matches!(part, '\u{300}'..='\u{36F}' | '\u{AD}'));
    kept.nfc().collect::<String>().to_lowercase()
}

/// Scripts in which spaces do not separate the words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{323AF}' // Chinese
        | '\u{3041}'..='\u{30FF}' // Japanese kana
        | '\u{AC00}'..='\u{D7A3}' // Korean
        | '\u{E01}'..='\u{E4E}' // Thai
    )
}
