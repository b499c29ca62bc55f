use lesson_kit::{Scripted, call, say, tempdir};
use lesson_memory::Notes;
use miniagent::{Agent, Outcome, Tool, json};
use std::{fs, thread};

const FACTS: [&str; 2] = ["We close on Mondays.", "茉莉花茶 comes from Fuzhou."];

fn remember(notes: &Notes, fact: &str) -> Result<String, String> {
    notes.call(&json!({"fact": fact})).map_err(|error| error.to_string())
}

#[test]
fn a_fact_outlives_the_window_and_a_restart_and_stays_out_of_memory() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("new/notes.md");
    let model = Scripted::new([
        call("remember", json!({"fact": FACTS[0]})),
        say("Noted."),
        say("Hello."),
        say("Hello again."),
    ]);
    let start = || {
        let mut agent = Agent::new(model.clone());
        agent.window = 1;
        Notes::open(&path).unwrap().add_to(&mut agent);
        agent
    };
    let mut first = start();
    first.run("Take a note");
    first.run("Hi");
    let mut second = start();
    assert_eq!(second.run("Hi"), Outcome::Answered("Hello again.".into()));

    let requests = model.requests();
    assert_eq!(requests[0].messages[0].content, second.system_prompt);
    for request in &requests[2..] {
        assert_eq!(request.messages.len(), 2);
        assert_eq!(request.messages[0].content.matches(FACTS[0]).count(), 1);
    }
    assert!(!json!(second.memory.messages).to_string().contains(FACTS[0]));
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_notes_or_their_new_folder() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempdir().unwrap();
    let path = folder.path().join("new/notes.md");
    remember(&Notes::open(&path).unwrap(), FACTS[0]).unwrap();

    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&path), mode(path.parent().unwrap())), (0o600, 0o700));
}

#[test]
fn the_stored_sample_opens() {
    let sample = lesson_kit::root().join("lessons/03-memory/tests/notes.md");
    assert_eq!(Notes::open(&sample).unwrap().facts().unwrap(), FACTS);
}

#[test]
fn a_file_that_a_person_edited_reads_the_same_and_is_only_added_to() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("notes.md");
    let [a, b] = FACTS;
    for text in [
        format!("\u{feff}- {a}\r\n- {b}\r\n"),
        format!("\n{a}\n\n  {b}  "),
        format!("*\t{a}\r• {b}\r-\r"),
    ] {
        fs::write(&path, &text).unwrap();
        let notes = Notes::open(&path).unwrap();
        remember(&notes, "-5 C is too cold.").unwrap();
        assert_eq!(notes.facts().unwrap(), [a, b, "-5 C is too cold."]);
        assert!(fs::read_to_string(&path).unwrap().starts_with(&text));
    }
}

#[test]
fn a_fact_is_one_line_and_a_retry_does_not_double_it() {
    let folder = tempdir().unwrap();
    let notes = Notes::open(&folder.path().join("notes.md")).unwrap();
    for fact in ["Open at 9.\n\nReally.", "Open at 9. Really.", "Open at 8.", "Open at 9. Really."]
    {
        remember(&notes, fact).unwrap();
    }
    assert_eq!(notes.facts().unwrap(), ["Open at 9. Really.", "Open at 8.", "Open at 9. Really."]);
}

#[test]
fn an_empty_fact_a_long_one_and_one_too_many_are_refused_and_nothing_is_lost() {
    let folder = tempdir().unwrap();
    let notes = Notes::open(&folder.path().join("notes.md")).unwrap();
    assert!(remember(&notes, " \n").unwrap_err().contains("1 to 1000 bytes"));
    assert!(remember(&notes, &"a".repeat(1001)).unwrap_err().contains("1 to 1000 bytes"));
    for number in 0..15 {
        remember(&notes, &format!("{number:01000}")).unwrap();
    }
    assert!(remember(&notes, &"a".repeat(1000)).unwrap_err().contains("full"));
    assert_eq!(notes.facts().unwrap().len(), 15);
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("notes.md");
    let notes = Notes::open(&path).unwrap();
    for (bytes, cause) in [
        (b"caf\xe9".to_vec(), "UTF-8"),
        (b"a\0b\0".to_vec(), "UTF-8"),
        (vec![b'a'; 16_001], "large"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let error = Notes::open(&path).unwrap_err().to_string();
        assert!(error.contains("notes.md") && error.contains(cause), "{error}");
        assert!(remember(&notes, "More.").is_err());
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}

#[test]
fn agents_that_share_a_file_lose_no_fact() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("notes.md");
    thread::scope(|scope| {
        for number in 0..16 {
            let notes = Notes::open(&path).unwrap();
            scope.spawn(move || remember(&notes, &format!("Fact {number}")).unwrap());
        }
    });
    assert_eq!(Notes::open(&path).unwrap().facts().unwrap().len(), 16);
}
