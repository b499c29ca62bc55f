use super::still_waiting;
use lesson_tracing::Recording;
use miniagent::json;

/// Runs the exercise on a trace of these records, and explains any difference from `wanted`.
fn expect(records: &[(&str, u64)], wanted: &[u64], advice: &str) {
    let mut file = String::new();
    for (kind, number) in records {
        // One line with the fields of all three kinds. Each kind reads its own.
        let line = json!({"at_ms": 0, "type": kind, "number": number, "strategy": "", "ms": 0,
            "messages": [], "tools": [], "message": {"role": "assistant"}, "cut_short": false,
            "error": "timed out"});
        file += &format!("{line}\n");
    }
    let got = still_waiting(&Recording::parse(file.as_bytes()).unwrap().records);
    assert!(got == wanted, "for {records:?} you gave {got:?}, not {wanted:?}: {advice}");
}

#[test]
fn a_call_with_a_reply_is_not_waiting() {
    expect(&[("request", 1), ("reply", 1), ("request", 2)], &[2], "a `Reply` ends a call");
}

#[test]
fn a_call_that_failed_is_not_waiting() {
    expect(&[("request", 1), ("no_reply", 1)], &[], "a `NoReply` ends a call too");
}

#[test]
fn replies_may_come_in_any_order() {
    let records = [("request", 1), ("request", 2), ("request", 3), ("request", 4), ("reply", 2)];
    expect(&records, &[1, 3, 4], "take out the reply's own `number`, and keep the order");
}
