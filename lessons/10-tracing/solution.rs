//! Lesson 10's solution.

use lesson_tracing::{Entry, Record};

/// The numbers of the model calls that began and never ended, in the order that they began.
fn still_waiting(records: &[Record]) -> Vec<u64> {
    let mut waiting = Vec::new();
    for record in records {
        match &record.entry {
            Entry::Request { number, .. } => waiting.push(*number),
            Entry::Reply { number, .. } | Entry::NoReply { number, .. } => {
                waiting.retain(|other| other != number);
            }
            _ => {}
        }
    }
    waiting
}

mod checks;
