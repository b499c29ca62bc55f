use super::Rationed;
use lesson_kit::{Scripted, say};
use miniagent::{Agent, Outcome};
use std::sync::{Arc, Mutex};

/// Each time a new agent and a new wrapper, so that only `left` is shared.
fn run(model: &Arc<Scripted>, left: &Arc<Mutex<u32>>) -> Outcome {
    Agent::new(Arc::new(Rationed { inner: model.clone(), left: left.clone() })).run("Hi")
}

#[test]
fn a_ration_of_two_lets_two_calls_through() {
    let (model, left) = (Scripted::from_fn(|_| Ok(say("Hello."))), Arc::new(Mutex::new(2)));
    let outcomes = [run(&model, &left), run(&model, &left), run(&model, &left)];
    let calls = model.requests().len();
    assert!(calls == 2, "2 calls were left, but the model was called {calls} times");
    let second = &outcomes[1];
    assert!(matches!(second, Outcome::Answered(_)), "the last call should count, got {second:?}");
}

#[test]
fn running_out_is_a_stop_and_not_a_failure() {
    let outcome = run(&Scripted::new([say("Hello.")]), &Arc::new(Mutex::new(0)));
    let stopped = matches!(outcome, Outcome::Stopped(_));
    assert!(stopped, "with none left, return `Err(Stop(reason).into())`. The run was {outcome:?}");
}

#[test]
fn the_call_is_taken_first_and_the_lock_is_free_meanwhile() {
    let left = Arc::new(Mutex::new(1));
    let shared = left.clone();
    let model = Scripted::from_fn(move |_| {
        let left = shared.try_lock().ok().map(|left| *left);
        assert!(left.is_some(), "the lock is held while the model works: `drop` it first");
        assert!(left == Some(0), "take the call before you make it, or two agents get the last");
        Ok(say("Hello."))
    });
    run(&model, &left);
}
