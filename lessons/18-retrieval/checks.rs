use super::score;

const ALL: [&str; 5] = [
    "The tea, the pot, the cup and the tray.",
    "Refunds take a week.",
    "The shop opens at nine.",
    "The tea is green tea, and the best tea.",
    "The van brings the tea.",
];

#[test]
fn a_rare_word_beats_a_common_one() {
    let (rare, common) = (score("the refund", ALL[1], &ALL), score("the refund", ALL[0], &ALL));
    assert!(
        rare > common,
        "one \"refund\" scores {rare:.2}, and should beat four \"the\": {common:.2}"
    );
}

#[test]
fn repeats_help_less_and_less() {
    let ratio = score("tea", ALL[3], &ALL) / score("tea", ALL[4], &ALL);
    let advice = "use count / (count + 1)";
    assert!(
        (ratio - 1.5).abs() < 0.01,
        "three teas are worth 1.5 of one, not {ratio:.2}: {advice}"
    );
}

#[test]
fn rarity_counts_the_passages_that_have_the_term() {
    for (query, passage, having) in [("tea", ALL[4], 3.0_f64), ("refund", ALL[1], 1.0)] {
        let (got, wanted) = (score(query, passage, &ALL), (1.0 + 5.0 / having).ln() / 2.0);
        let why = format!("{having} of the 5 passages have it among their `terms`");
        assert!(
            (got - wanted).abs() < 0.01,
            "{query:?} should score {wanted:.2}, not {got:.2}: {why}"
        );
    }
}

#[test]
fn a_word_that_no_passage_has_changes_nothing() {
    let (with, without) = (score("zebra refund", ALL[1], &ALL), score("refund", ALL[1], &ALL));
    assert!(
        with == without,
        "\"zebra\" turned {without:.2} into {with:.2}: did you divide by zero?"
    );
}
