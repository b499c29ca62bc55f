use super::Limited;
use lesson_kit::{Scripted, say, with_usage};
use miniagent::{Agent, Outcome};
use std::sync::{Arc, Mutex, mpsc};
use std::{thread, time::Duration};

/// One turn of a new agent with a limit of 200. Only `spent` is shared.
fn run(model: &Arc<Scripted>, spent: &Arc<Mutex<u64>>) -> Outcome {
    let limited = Limited { inner: model.clone(), limit: 200, spent: spent.clone() };
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(Agent::new(Arc::new(limited)).run("Hi")));

    let outcome = receiver.recv_timeout(Duration::from_secs(10));
    outcome.expect("`chat` panicked or hung. Does it lock `spent` while it still holds that lock?")
}

fn model() -> Arc<Scripted> {
    Scripted::from_fn(|_| Ok(with_usage(say("Hello."), 90, 10)))
}

fn starting_at(tokens: u64) -> Arc<Mutex<u64>> {
    Arc::new(Mutex::new(tokens))
}

#[test]
fn a_call_adds_what_was_sent_and_what_was_received() {
    let spent = starting_at(5);
    run(&model(), &spent);
    let total = *spent.lock().unwrap();
    assert!(total == 105, "5 were spent, and a call used 90 + 10. `spent` is {total}, not 105");
}

#[test]
fn at_the_limit_the_run_stops_and_the_model_is_not_called() {
    let model = model();
    let outcome = run(&model, &starting_at(200));
    assert!(model.requests().is_empty(), "200 of 200 were spent, but the model was called");

    let stopped = matches!(outcome, Outcome::Stopped(_));
    assert!(stopped, "at the limit, return a `Stop` as the error. The run was {outcome:?}");
}

#[test]
fn a_reply_that_passes_the_limit_is_still_used() {
    let outcome = run(&model(), &starting_at(199));
    let answered = matches!(outcome, Outcome::Answered(_));
    assert!(answered, "that reply was paid for, so return it. The run was {outcome:?}");
}

#[test]
fn a_server_that_reports_no_usage_is_not_free() {
    let spent = starting_at(0);
    run(&Scripted::new([say("Hello.")]), &spent);
    assert!(*spent.lock().unwrap() > 0, "this reply had no usage. `usage_of` estimates it");
}

#[test]
fn another_agent_can_spend_while_the_model_works() {
    let spent = starting_at(0);
    let shared = spent.clone();
    let model = Scripted::from_fn(move |_| {
        let mut spent = shared.try_lock().map_err(|_| "locked")?;
        *spent += 7;
        Ok(with_usage(say("Hello."), 90, 10))
    });

    let outcome = run(&model, &spent);
    assert!(outcome != Outcome::Failed("locked".into()), "free the lock before you call `inner`");
    let total = *spent.lock().unwrap();
    assert!(total == 107, "another agent spent 7 during your 100. `spent` is {total}, not 107");
}
