use super::carry_out;

/// Plans are written as words, and the step `fail` fails. Every re-plan gives `new_plan`.
/// The trail lists each step that ran, and `(re-plan)` for each re-plan.
fn expect(plan: &str, new_plan: &str, max_replans: usize, wanted: (&str, bool), why: &str) {
    let trail = std::cell::RefCell::new(Vec::new());
    let note = |word: &str| {
        trail.borrow_mut().push(word.to_string());
        assert!(trail.borrow().len() < 50, "this would go on for ever. Count the re-plans");
    };
    let steps = |plan: &str| plan.split_whitespace().map(String::from).collect();
    let do_step = |step: &str| {
        note(step);
        step != "fail"
    };
    let replan = |failed: &str| {
        assert!(failed == "fail", "give `replan` the step that failed, not {failed:?}");
        note("(re-plan)");
        steps(new_plan)
    };
    let finished = carry_out(steps(plan), max_replans, do_step, replan);
    let trail = trail.borrow().join(" ");
    let got = (trail.as_str(), finished);
    assert!(got == wanted, "{why}\nexpected {wanted:?}\n but got {got:?}");
}

#[test]
fn a_plan_that_works_is_followed_in_order() {
    expect("read add save", "", 2, ("read add save", true), "Nothing failed.");
}

#[test]
fn a_new_plan_replaces_what_was_left_of_the_old() {
    let wanted = ("read fail (re-plan) add save", true);
    expect("read fail stale", "add save", 1, wanted, "After a failure, follow only the new plan.");
}

#[test]
fn replanning_ends_at_the_limit() {
    let wanted = ("fail (re-plan) list fail (re-plan) list fail", false);
    expect("fail", "list fail", 2, wanted, "Two re-plans in all, even if some steps work.");
    expect("fail save", "save", 0, ("fail", false), "With a limit of 0, never re-plan.");
}

#[test]
fn an_empty_new_plan_is_not_success() {
    expect("fail", "", 2, ("fail (re-plan)", false), "The planner saw no way, so return false.");
}
