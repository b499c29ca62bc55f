use super::take_results;
use lesson_subagents::{Child, Phase};

fn running(id: &str) -> Child {
    let mut child = Child::default();
    (child.task_id, child.phase) = (id.to_string(), Phase::Running);
    child
}

fn finish(child: &mut Child, answer: &str) {
    (child.phase, child.final_content) = (Phase::Done, Some(answer.to_string()));
}

#[test]
fn answers_are_told_once() {
    let mut children = [running("sub-1"), running("sub-2")];
    finish(&mut children[0], "12 tins");
    finish(&mut children[1], "3 pots");
    let first = take_results(&mut children);
    assert!(first == ["sub-1: 12 tins", "sub-2: 3 pots"], "tell both answers, not {first:?}");
    let second = take_results(&mut children);
    assert!(second.is_empty(), "the parent was told again on its next turn: {second:?}");
}

#[test]
fn a_failure_is_told_once_too() {
    let mut children = [running("sub-1")];
    (children[0].phase, children[0].error) = (Phase::Error, Some("no server".to_string()));
    let first = take_results(&mut children);
    assert!(first == ["sub-1: no server"], "the parent must hear of the error, but got {first:?}");
    assert!(take_results(&mut children).is_empty(), "the parent was told of the failure twice");
}

#[test]
fn a_slow_child_is_not_forgotten() {
    let mut children = [running("sub-1")];
    assert!(take_results(&mut children).is_empty(), "a running child has nothing to report");
    finish(&mut children[0], "12 tins");
    let told = take_results(&mut children);
    assert!(told == ["sub-1: 12 tins"], "a late answer was lost. Mark only what you have told");
}

#[test]
fn a_result_that_the_parent_waited_for_is_not_repeated() {
    let mut children = [running("sub-1")];
    finish(&mut children[0], "12 tins");
    children[0].delivered = true;
    assert!(take_results(&mut children).is_empty(), "subagent_wait had delivered this already");
}
