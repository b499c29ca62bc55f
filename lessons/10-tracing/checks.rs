use super::Recorded;
use lesson_kit::{Scripted, say, tempdir, with_usage};
use lesson_tracing::{Entry, Recording, Trace};
use miniagent::{Config, Message, Model, Reply, Request, Result, Role, Stop, json};
use std::sync::{Arc, Mutex};
use std::{path::Path, thread, time::Duration};

/// What your wrapper did with one call.
struct Seen {
    /// The records that were in the file while the model worked.
    during: Vec<Entry>,
    after: Vec<Entry>,
    result: Result<Reply>,
}

fn request() -> Request {
    Request { messages: vec![Message::new(Role::User, "Hi")], tools: vec![json!({"name": "a"})] }
}

/// All but the `start` record.
fn entries(path: &Path) -> Vec<Entry> {
    let records = Recording::open(path).unwrap().records;
    records.into_iter().skip(1).map(|record| record.entry).collect()
}

/// The call is the trace's second, and takes at least 5 ms.
fn one_call(answer: fn() -> Result<Reply>) -> Seen {
    let folder = tempdir().unwrap();
    let trace = Trace::create_in(folder.path(), &Config::default()).unwrap();
    trace.next_number();

    let during = Arc::new(Mutex::new(Vec::new()));
    let (seen, path) = (during.clone(), trace.path().to_path_buf());
    let inner = Scripted::from_fn(move |_| {
        *seen.lock().unwrap() = entries(&path);
        thread::sleep(Duration::from_millis(5));
        answer()
    });

    let result = Recorded { inner, trace: trace.clone() }.chat(&request(), &mut |_| Ok(()));
    let during = during.lock().unwrap().clone();
    Seen { during, after: entries(trace.path()), result }
}

#[test]
fn the_request_is_in_the_file_before_the_model_answers() {
    let seen = one_call(|| Ok(say("Hello")));
    let [Entry::Request { number, messages, tools, .. }] = &seen.during[..] else {
        panic!("write one `Entry::Request` before you call `inner`. Found {:?}", seen.during);
    };
    assert!(*number == 2, "take the number from `trace.next_number()`");
    assert!(*messages == request().messages, "record the request's messages");
    assert!(*tools == request().tools, "record the request's tools");
}

#[test]
fn a_reply_is_recorded_and_returned() {
    let seen = one_call(|| Ok(with_usage(say("Hello"), 9, 1)));
    let [_, Entry::Reply { number, ms, message, usage, .. }] = &seen.after[..] else {
        panic!("after the request, write one `Entry::Reply`. Found {:?}", seen.after);
    };
    assert!(*number == 2, "a reply has its request's number: call `next_number` only once");
    assert!(*ms >= 5, "`ms` is how long `inner` took");
    assert!(message.content == "Hello" && usage.is_some(), "record the message and the usage");
    assert!(seen.result.is_ok_and(|reply| reply.message == *message), "return the reply");
}

#[test]
fn a_failure_is_recorded_and_returned() {
    let seen = one_call(|| Err(Stop("interrupted".into()).into()));
    let [_, Entry::NoReply { number: 2, error, .. }] = &seen.after[..] else {
        panic!("a failed call needs an `Entry::NoReply` with its number. Did `?` return early?");
    };
    assert!(error == "interrupted", "record the error's own text");
    assert!(seen.result.is_err_and(|error| error.is::<Stop>()), "return the error unchanged");
}
