//! Lesson 10: find the calls that hung. Check it with `cargo lesson check 10`.

use lesson_tracing::{Entry, Record};

/// The numbers of the model calls that began and never ended, in the order that they began.
/// Several agents shared this trace, so a reply need not come straight after its request.
fn still_waiting(records: &[Record]) -> Vec<u64> {
    let mut waiting = Vec::new();
    for record in records {
        // TODO: this lists every request. Take a number out again when its call ends, whether
        // well or badly. The kinds of `Entry` are in src/record.rs.
        if let Entry::Request { number, .. } = &record.entry {
            waiting.push(*number);
        }
    }
    waiting
}

mod checks;
