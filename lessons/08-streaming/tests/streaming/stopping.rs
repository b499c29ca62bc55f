use crate::{DONE, model, stream, text};
use lesson_common::{StopFlag, interruptible};
use lesson_kit::{Scripted, Server, calls, check_history, say};
use miniagent::{
    Agent, Event, Hook, Message, Model, Outcome, Result, Role, Stop, Tool, Value, json,
};
use std::sync::{Arc, mpsc};
use std::thread;

#[test]
fn a_child_stops_alone_or_with_its_parent() {
    let parent = StopFlag::default();
    let (first, second) = (parent.child(), parent.child());
    first.stop();
    assert!(first.is_stopped() && !second.is_stopped() && !parent.is_stopped());
    parent.stop();
    second.reset();
    assert!(second.check().unwrap_err().is::<Stop>() && parent.child().is_stopped());
}

#[test]
fn a_busy_child_does_not_miss_a_stop_that_was_quickly_reset() {
    let parent = StopFlag::default();
    let grandchild = parent.child().child();
    parent.stop();
    parent.reset();
    assert!(grandchild.is_stopped() && !parent.is_stopped() && !parent.child().is_stopped());
}

#[test]
fn a_stop_ends_a_call_to_a_server_that_says_nothing() {
    let stop = StopFlag::default();
    let flag = stop.clone();
    let server = Server::start(move |_| {
        flag.stop();
        loop {
            thread::park();
        }
    });
    let ask = || model(&server, &stop).ask(vec![Message::new(Role::User, "Hi")]);
    assert!(ask().unwrap_err().is::<Stop>());
    assert!(ask().unwrap_err().is::<Stop>());
    assert_eq!(server.received().len(), 1, "a stopped model sends nothing");
}

#[test]
fn a_call_that_is_left_behind_is_told_so() {
    let (sender, told) = mpsc::channel();
    let result = interruptible(
        || Ok(()),
        &mut |_| Err("enough".into()),
        move |on_text| {
            on_text("a")?;
            while on_text("").is_ok() {
                thread::yield_now();
            }
            sender.send(())?;
            Ok(say("too late"))
        },
    );
    assert_eq!(result.unwrap_err().to_string(), "enough");
    told.recv().unwrap();
}

/// As a hook it stops at the first text, and as a tool when it is called.
struct Stopper(StopFlag);

impl Hook for Stopper {
    fn watch(&mut self, event: Event) -> Result<()> {
        if let Event::Text(_) = event {
            self.0.stop();
        }
        Ok(())
    }
}

impl Tool for Stopper {
    fn spec(&self) -> Value {
        json!({"name": "work"})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        self.0.stop();
        Ok("ran".into())
    }
}

#[test]
fn half_a_reply_is_not_remembered_and_the_next_turn_works() {
    let server = Server::strict(|_| stream(&[text("Steep "), text("it."), DONE.into()]));
    let stop = StopFlag::default();
    let mut agent = Agent::new(Arc::new(model(&server, &stop)));
    miniagent::guards::attach(&mut agent, |_, _| {});
    agent.hooks.push(Box::new(Stopper(stop.clone())));
    assert_eq!(agent.run("How?"), Outcome::Stopped("interrupted".into()));
    assert_eq!(agent.memory.messages, [Message::new(Role::User, "How?")]);
    agent.hooks.clear();
    stop.reset();
    assert_eq!(agent.run("Go on"), Outcome::Answered("Steep it.".into()));
}

#[test]
fn the_rest_of_a_batch_is_not_run_and_every_call_has_its_result() {
    let stop = StopFlag::default();
    let mut agent = Agent::new(Scripted::new([calls([("work", json!({})), ("work", json!({}))])]));
    agent.tools.add(Stopper(stop.clone()));
    stop.attach(&mut agent);
    assert_eq!(agent.run("Work"), Outcome::Stopped("interrupted".into()));
    assert_eq!(agent.memory.messages[2].content, "ran");
    assert!(agent.memory.messages[3].content.starts_with("Error: not run"));
    check_history(&json!(agent.memory.messages)).unwrap();
}

#[test]
fn clear_still_works_after_a_stop() {
    let mut stop = StopFlag::default();
    stop.stop();
    assert!(stop.watch(Event::Cleared).is_ok() && stop.watch(Event::Step(1)).is_err());
}
