//! Files as a model reaches them: narrow tools, synonyms, and long files.

use crate::harness::{Setup, assert_has};
use lesson_kit::{Scripted, Server, call, calls, offline_config, say, tempdir, with_usage};
use miniagent::{Hook, Result, ToolCall, config::standard_agent, json};

/// Ollama sends an empty reply in place of a call to a tool that was not offered.
#[test]
fn a_call_to_a_hidden_tool_runs_even_if_the_server_drops_it_at_first() {
    let write = json!({"action": "write", "filename": "a.txt", "content": "60"});
    let setup = Setup::scripted([with_usage(say(""), 400, 30), call("file_io", write), say("ok")]);
    setup.run(&["task"]).ended(0, &["Done: write a.txt"]);
    assert_eq!(setup.read("a.txt"), "60");

    let offered = |body: &miniagent::Value| body["tools"].to_string().contains("file_io");
    assert_eq!(setup.sent().iter().map(offered).collect::<Vec<_>>(), [false, true, false]);
}

#[test]
fn each_narrow_tool_does_its_job_and_file_io_is_not_offered() {
    let setup = Setup::scripted([
        calls([
            ("write_file", json!({"filename": "a.txt", "text": "one"})),
            ("append_file", json!({"path": "a.txt", "content": "two"})),
            ("append_file", json!({"filename": "a.txt", "text": "\nthree\n"})),
            ("rename_file", json!({"filename": "a.txt", "new_name": "b.txt"})),
            ("delete_file", json!({"filename": "old.txt"})),
            ("write_file", json!({"filename": "b.txt"})),
            ("read_file", json!({"filename": "b.txt"})),
            ("list_folder", json!({})),
        ]),
        say("ok"),
    ]);
    setup.write("old.txt", "");
    let ran = setup.run(&["task"]);
    ran.ended(0, &["[Observe] one ⏎ two ⏎ three\n", "[Observe] b.txt ⏎ mem", "`text` is missing"]);
    assert_eq!(setup.read("b.txt"), "one\ntwo\nthree\n");
    assert!(!setup.path("old.txt").exists());
    assert!(!setup.sent()[0]["tools"].to_string().contains("file_io"));
}

#[test]
fn a_hook_sees_the_corrected_words() {
    struct NoMoves;
    impl Hook for NoMoves {
        fn refuse(&mut self, call: &ToolCall, _: bool) -> Result<Option<String>> {
            let expected = json!({"action": "move", "filename": "a", "destination": "b"});
            assert_eq!(call.arguments()?, expected);
            Ok(Some("no moves".into()))
        }
    }
    let folder = tempdir().unwrap();
    let rename = call("file_io", json!({"action": "rename", "path": "a", "to": "b"}));
    let model = Scripted::new([rename, say("ok")]);
    let mut agent = standard_agent(&offline_config(folder.path()), model).unwrap();
    agent.hooks.push(Box::new(NoMoves));
    agent.run("task");
    assert_has(&agent.memory.messages[2].content, &["no moves"]);
}

#[test]
fn following_the_cuts_reads_a_whole_file() {
    for tool in ["file_io", "read_file"] {
        let model = Scripted::from_fn(move |request| {
            let last = &request.messages.last().unwrap().content;
            let start = match last.split_once("start_byte ") {
                Some((_, number)) => number.trim_end_matches('.'),
                None if last == "task" => "0",
                None => return Ok(say("ok")),
            };
            Ok(call(tool, json!({"action": "read", "filename": "a.txt", "start_byte": start})))
        });
        let setup = Setup::new(Server::scripted(model));
        let text: String = (0..3000).map(|line| format!("茶{line}\n")).collect();
        setup.write("a.txt", &text);
        setup.run(&["task"]).ended(0, &[]);

        let mut read = String::new();
        for result in setup.saved().iter().filter(|message| message["role"] == "tool") {
            read += result["content"].as_str().unwrap().split("… [cut").next().unwrap();
        }
        assert_eq!(read, text);
    }
}

#[test]
fn a_write_in_the_same_reply_as_a_sum_is_sent_back_with_the_result() {
    let write = |text| ("write_file", json!({"filename": "a.txt", "text": text}));
    let sum = ("calculator", json!({"expression": "6*7"}));
    let setup = Setup::scripted([calls([write("before"), sum, write("6*7")]), say("ok")]);
    setup.run(&["task"]).ended(0, &["not written yet", "given 42"]);
    assert_eq!(setup.read("a.txt"), "before");
}

#[test]
fn a_write_after_a_read_or_a_failed_sum_in_the_same_reply_is_sent_back() {
    let read = ("read_file", json!({"filename": "a.txt"}));
    let bad_sum = ("calculator", json!({"expression": "tea*2"}));
    for first in [read, bad_sum] {
        let guess = ("append_file", json!({"filename": "a.txt", "text": "a guess"}));
        let setup = Setup::scripted([calls([first, guess]), say("ok")]);
        setup.write("a.txt", "before");
        setup.run(&["task"]).ended(0, &["not written yet"]);
        assert_eq!(setup.read("a.txt"), "before");
    }
}

#[test]
fn a_listed_name_can_be_read_as_it_is() {
    let list = |folder| ("list_folder", json!({"folder": folder}));
    let write = ("write_file", json!({"filename": "notes/a.txt", "text": "tea"}));
    let setup = Setup::scripted([calls([write, list("notes"), list("notes/")]), say("ok")]);
    setup.run(&["task"]).ended(0, &["[Observe] notes/a.txt\n[Observe] notes/a.txt\n"]);
}
