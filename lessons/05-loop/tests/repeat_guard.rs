use lesson_kit::{Scripted, TempDir, call, say, tempdir};
use lesson_loop::RepeatGuard;
use miniagent::{Agent, Jail, Outcome, Reply, Role, json, tools::file_io::FileIo};

fn read(name: &str) -> Reply {
    call("file_io", json!({"action": "read", "filename": name}))
}

fn write(text: &str) -> Reply {
    call("file_io", json!({"action": "write", "filename": "a", "content": text}))
}

fn together(replies: &[Reply]) -> Reply {
    let mut all = say("");
    all.message.tool_calls =
        replies.iter().flat_map(|one| one.message.tool_calls.clone()).collect();
    all
}

fn guarded(replies: Vec<Reply>) -> (Agent, TempDir) {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "old").unwrap();
    let mut agent = Agent::new(Scripted::new(replies));
    agent.tools.add(FileIo(Jail::new(folder.path()).unwrap()));
    agent.hooks.push(Box::new(RepeatGuard::default()));
    (agent, folder)
}

/// Plays the replies and then an answer. Returns whether the guard stopped the run, and the places
/// of the calls that it refused.
fn play(mut replies: Vec<Reply>) -> (bool, Vec<usize>) {
    replies.push(say("Done."));
    let (mut agent, _folder) = guarded(replies);
    let stopped = match agent.run("Go") {
        Outcome::Answered(_) => false,
        Outcome::Stopped(reason) if reason.contains("file_io") => true,
        other => panic!("{other:?}"),
    };
    lesson_kit::check_history(&json!(agent.memory.messages)).unwrap();
    let results = agent.memory.messages.iter().filter(|message| message.role == Role::Tool);
    let refused = results.enumerate().filter(|(_, result)| result.content.contains("twice"));
    (stopped, refused.map(|(place, _)| place).collect())
}

#[test]
fn the_third_call_is_refused_and_the_fourth_stops_the_run() {
    for reply in [read("a"), read("missing"), write("same")] {
        assert_eq!(play(vec![reply.clone(); 2]), (false, vec![]));
        assert_eq!(play(vec![reply.clone(); 3]), (false, vec![2]));
        assert_eq!(play(vec![reply; 4]), (true, vec![2]));
    }
}

#[test]
fn spacing_and_the_order_of_arguments_do_not_hide_a_repeat() {
    let mut respelled = read("a");
    respelled.message.tool_calls[0].function.arguments =
        r#"{ "filename": "a", "action": "read" }"#.into();
    assert_eq!(play(vec![read("a"), respelled, read("a")]), (false, vec![2]));
}

#[test]
fn repeated_broken_json_is_noticed() {
    let mut broken = read("a");
    broken.message.tool_calls[0].function.arguments = "{".into();
    assert_eq!(play(vec![broken; 4]), (true, vec![2]));
}

#[test]
fn a_circle_of_two_calls_is_noticed() {
    let circle = [write("same"), read("a")].into_iter().cycle().take(8);
    assert_eq!(play(circle.collect()), (true, vec![4, 5]));
}

#[test]
fn reading_again_after_a_change_is_no_repeat() {
    let look = || read("a");
    let undo = vec![write("1"), write("2"), look(), look(), write("1"), look()];
    assert_eq!(play(undo), (false, vec![]));
    assert_eq!(play(vec![look(), look(), together(&[write("1"), look()])]), (false, vec![]));
    assert_eq!(play(vec![look(), look(), look(), write("1"), look()]), (false, vec![2]));
}

#[test]
fn a_call_whose_result_keeps_changing_is_no_repeat() {
    let (mut agent, folder) = guarded(Vec::new());
    agent.model = Scripted::from_fn(move |request| {
        std::fs::write(folder.path().join("a"), request.messages.len().to_string())?;
        Ok(read("a"))
    });
    assert_eq!(agent.run("Watch the file"), Outcome::StepLimit(10));
}

#[test]
fn the_model_gets_to_read_the_nudge_before_it_is_stopped() {
    let pair = together(&[read("a"), read("a")]);
    assert_eq!(play(vec![pair; 2]), (false, vec![2, 3]));
}

#[test]
fn each_task_starts_afresh() {
    let (mut agent, _folder) = guarded([vec![read("a"); 5], vec![say("Done.")]].concat());
    assert!(matches!(agent.run("Go"), Outcome::Stopped(_)));
    assert_eq!(agent.run("Again"), Outcome::Answered("Done.".into()));
    assert_eq!(agent.memory.messages.iter().rev().nth(1).unwrap().content, "old");
}
