use super::search;

/// The right passage must win wherever it stands, so this also tries the list in reverse.
fn check_best(query: &str, passages: &[&str], wanted: &str, advice: &str) {
    let mut passages = passages.to_vec();
    for _ in 0..2 {
        let best = search(query, &passages).first().map(|position| passages[*position]);
        assert!(best == Some(wanted), "{query:?} should find {wanted:?}, not {best:?}: {advice}");
        passages.reverse();
    }
}

#[test]
fn only_passages_that_share_a_term_are_found() {
    let passages = ["The shop opens at nine.", "Refunds take a week.", "Steam the milk."];
    let found = search("REFUNDED tea", &passages);
    assert!(found == [1], "only passage 1 shares one of the `terms`, but you gave {found:?}");

    let found = search("zebra", &passages);
    assert!(found.is_empty(), "no passage has \"zebra\", but you gave {found:?}");
}

#[test]
fn a_rare_term_beats_a_common_one() {
    let passages = [
        "The tea, the pot, the cup and the tray.",
        "Refunds take a week.",
        "The shop opens at nine.",
        "The tea is green.",
        "The van brings milk.",
    ];
    check_best("the refund", &passages, passages[1], "count the passages that have each term");
}

#[test]
fn a_repeat_helps() {
    let passages = ["tea cup pot", "tea tea pot", "milk"];
    check_best("tea", &passages, passages[1], "count how often the passage has the term");
}

#[test]
fn two_terms_beat_many_repeats_of_one() {
    let passages = ["tea tea tea tea tea tea", "green tea", "green cup", "milk"];
    check_best("green tea", &passages, passages[1], "try count / (count + 1.0)");
}

#[test]
fn a_term_that_no_passage_has_changes_nothing() {
    let passages = ["tea cup pot", "tea tea pot", "milk"];
    check_best("zebra tea", &passages, passages[1], "did you divide by zero?");
}
