use miniagent::{Observation, ToolCall, json};

/// Whether the exercise believes that notes.txt is gone, after these (action, file, worked) calls.
fn believed(calls: &[(&str, &str, bool)]) -> bool {
    let mut record = Vec::new();
    for (action, file, worked) in calls {
        let call = ToolCall::new("file_io", json!({"action": action, "filename": file}));
        let result = if *worked { Ok("Done".to_string()) } else { Err("refused".into()) };
        record.push((call, Observation::new(result)));
    }
    super::was_deleted("notes.txt", &record)
}

const DELETE: (&str, &str, bool) = ("delete", "notes.txt", true);

#[test]
fn a_delete_that_worked_is_believed() {
    assert!(believed(&[("write", "notes.txt", true), DELETE]), "it was written, and then deleted");
    let later = [DELETE, ("write", "notes.txt", false), ("write", "menu.txt", true)];
    assert!(believed(&later), "a failed write, or a write to another file, brings nothing back");
}

#[test]
fn another_action_or_another_file_is_not() {
    assert!(!believed(&[("read", "notes.txt", true)]), "it was only read: look at `action`");
    assert!(!believed(&[("delete", "old-notes.txt", true)]), "a different file was deleted");
}

#[test]
fn a_delete_that_failed_is_not() {
    assert!(
        !believed(&[("delete", "notes.txt", false)]),
        "asking is not doing: see `observation.ok`"
    );
}

#[test]
fn a_file_that_came_back_is_not() {
    for action in ["write", "append"] {
        assert!(!believed(&[DELETE, (action, "notes.txt", true)]), "`{action}` made it again");
    }
}
