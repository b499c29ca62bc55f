#[path = "../compare.rs"]
mod compare;
#[path = "../workflow.rs"]
mod workflow;

use lesson_kit::{Scripted, call, calls, say, tempdir};
use miniagent::{Reply, Role, json};
use std::fs;

/// What bill.txt holds after the workflow has had this reply.
fn bill_after(reply: Reply) -> Option<String> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("order.txt"), "Some tea, please").unwrap();
    let result = workflow::write_bill(&*Scripted::new([reply]), folder.path());

    let bill = fs::read_to_string(folder.path().join("bill.txt")).ok();
    assert_eq!(result.is_ok(), bill.is_some());
    bill
}

#[test]
fn the_workflow_writes_a_bill_only_for_an_order_that_it_understands() {
    let order = |tea, tins| ("take_order", json!({"tea": tea, "tins": tins}));
    assert_eq!(bill_after(calls([order("Oolong", json!("3"))])).as_deref(), Some("45"));

    assert_eq!(bill_after(say("Which tea?")), None);
    assert_eq!(bill_after(calls([order("matcha", json!(3))])), None);
    assert_eq!(bill_after(calls([order("oolong", json!(1)), order("sencha", json!(1))])), None);
    for tins in [json!(null), json!(-1), json!(2.5), json!(u64::MAX)] {
        assert_eq!(bill_after(calls([order("oolong", tins)])), None);
    }
}

#[test]
fn the_comparison_scores_the_file_and_not_the_answer() {
    // One of the orders costs 45, and one costs 15. The answer, 105, is the cost of a third.
    let model = Scripted::from_fn(|request| {
        Ok(match request.messages.last().unwrap().role {
            _ if request.tools.len() == 1 => {
                call("take_order", json!({"tea": "oolong", "tins": 1}))
            }
            Role::User => call("write_file", json!({"path": "bill.txt", "content": "45.00\n"})),
            _ => say("105"),
        })
    });
    assert_eq!(compare::compare(model).unwrap(), [1, 1]);
}

#[test]
fn a_model_that_cannot_be_reached_gets_no_score() {
    assert!(compare::compare(Scripted::from_fn(|_| Err("the server is down".into()))).is_err());
}
