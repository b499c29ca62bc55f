use crate::{config, id, open_with};
use lesson_common::StopFlag;
use lesson_jail::{Answer, Approval};
use lesson_kit::{Scripted, TempDir, call, calls, say, tempdir};
use lesson_sessions::{Parts, Session, Store};
use miniagent::{Agent, Reply, Result, Role, ToolCall, executor::run_call, json};
use std::fs;
use std::sync::{Arc, Mutex};

fn agent_with(setting: &str) -> Result<Agent> {
    let folder = tempdir().unwrap();
    let mut config = config(&Store::open(folder.path()).unwrap());
    config.set("TOOLS", setting);
    Parts::new(&config, Some(Scripted::new([])), folder.path(), |_, _| {})?.rehearse()
}

fn offered(setting: &str) -> String {
    let agent = agent_with(setting).unwrap();
    agent.tools.offered().into_iter().cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_setting_chooses_groups_and_single_tools() {
    let default = "calculator current_time delete_file edit_file exec fetch_page grep list_dir \
        mkdir read_document read_file read_skill remember rename_file spawn subagent_wait \
        web_search write_file write_stdin";
    assert_eq!(offered(""), format!("append_file {default}"));
    assert_eq!(offered(" Shell, GLOB,"), "exec glob write_stdin");
    assert_eq!(offered("default browser"), format!("append_file browser {default}"));

    let error = agent_with("files,shel").err().unwrap().to_string();
    assert!(error.contains("\"shel\"") && error.contains("shell"), "{error}");
}

#[test]
fn every_released_tool_is_offered_with_all_and_does_not_run_without_it() {
    let released = "apply_patch browser calculator cancel_subagent current_time edit_file exec \
        fetch_page find_files glob grep list_dir list_exec_sessions list_subagents \
        read_docx read_file read_pdf read_skill read_xlsx remember web_search search_documents spawn \
        subagent_status subagent_wait text_stats write_file write_stdin";
    let all = offered("all");
    let agent = agent_with("notes").unwrap();
    for name in released.split(' ') {
        assert!(all.split(' ').any(|offered| offered == name), "{name}");
        assert_eq!(agent.tools.find(name).is_ok(), name == "remember", "{name}");
    }
    assert!(!run_call(&agent.tools, &ToolCall::new("text_stats", json!({"text": "tea"}))).ok);
}

#[test]
fn read_document_gives_what_the_reader_for_that_kind_of_file_gives() {
    let folder = tempdir().unwrap();
    let store = Store::open(folder.path()).unwrap();
    let mut config = config(&store);
    config.set("TOOLS", "all");
    let tools = open_with(&config, &store, "a", Scripted::new([])).agent.tools;
    let root = store.workspace(&id("a")).unwrap().root;
    let read = |tool, path| run_call(&tools, &ToolCall::new(tool, json!({"path": path}))).text;

    for (reader, path) in [("read_pdf", "a.PDF"), ("read_docx", "a.docx"), ("read_xlsx", "a.xlsx")]
    {
        fs::write(root.join(path), "not a document").unwrap();
        assert_eq!(read("read_document", path), read(reader, path));

        let arguments = &tools.find("read_document").unwrap().spec()["parameters"]["properties"];
        let spec = tools.find(reader).unwrap().spec();
        for name in spec["parameters"]["properties"].as_object().unwrap().keys() {
            assert!(arguments.get(name).is_some(), "{reader} takes `{name}`");
        }
    }
    assert!(read("read_document", "a.txt").contains("no such file"));
}

/// A project with a.txt in it and an agent that is always told yes. Returns the diff of each
/// question, and the result of each call.
fn work(project: &TempDir, model: Arc<Scripted>) -> (Vec<String>, Vec<String>) {
    fs::write(project.path().join("a.txt"), "tea\n").unwrap();
    let data = tempdir().unwrap();
    let store = Store::open(data.path()).unwrap().with_workspace(project.path()).unwrap();
    let id = store.create(None, "").unwrap().id;

    let diffs = Arc::new(Mutex::new(Vec::new()));
    let seen = diffs.clone();
    let approval = Approval::new(move |question| {
        seen.lock().unwrap().push(question.diff.clone().unwrap_or_default());
        Ok(Answer::Yes)
    });
    let mut config = config(&store);
    config.set("TOOLS", "all");
    let parts = Parts::new(&config, Some(model), data.path(), |_, _| {}).unwrap();
    let mut session =
        Session::open(&parts, &store, &id, &StopFlag::default(), approval, |_, _| {}).unwrap();
    session.turn("Go");
    session.subagents.wait_for_notice();

    let results = session.agent.memory.messages.iter().filter(|message| message.role == Role::Tool);
    let diffs = diffs.lock().unwrap().clone();
    (diffs, results.map(|result| result.content.clone()).collect())
}

fn then_answer(reply: Reply) -> Arc<Scripted> {
    Scripted::new([reply, say("Done")])
}

#[test]
fn a_patch_is_asked_about_as_a_diff_of_each_file() {
    let edits = json!([
        {"action": "replace", "path": "a.txt", "old_text": "tea", "new_text": "oolong"},
        {"action": "add", "path": ".github/workflows/ci.yml", "new_text": "on: push\n"},
    ]);
    let project = tempdir().unwrap();
    let (diffs, _) = work(&project, then_answer(call("apply_patch", json!({"edits": edits}))));
    for part in ["a.txt", "-tea\n+oolong", ".github/workflows/ci.yml", "+on: push"] {
        assert!(diffs[0].contains(part), "{}", diffs[0]);
    }
    assert!(project.path().join(".github/workflows/ci.yml").exists());
}

#[test]
fn nobody_is_asked_about_a_call_that_will_be_refused() {
    let reply = calls([
        ("write_file", json!({"path": ".env", "content": "KEY=1"})),
        ("write_file", json!({"path": "../out.txt", "content": "tea"})),
        ("edit_file", json!({"path": "a.txt", "old_text": "coffee", "new_text": "oolong"})),
        ("write_file", json!({"path": "budget.xlsx", "content": "x"})),
        ("exec", json!({"command": "ls", "working_dir": "missing"})),
    ]);
    let (diffs, results) = work(&tempdir().unwrap(), then_answer(reply));
    assert_eq!((diffs.len(), results.len()), (0, 5));
    assert!(results.iter().all(|result| result.starts_with("Error:")), "{results:?}");
    assert!(!results.concat().contains("send it again"));
}

#[test]
fn an_edit_that_needs_an_earlier_write_of_its_reply_is_told_to_come_again() {
    let write = ("write_file", json!({"path": "b.txt", "content": "one"}));
    let edit = ("edit_file", json!({"path": "b.txt", "old_text": "one", "new_text": "two"}));
    let model = Scripted::new([calls([write, edit.clone()]), calls([edit]), say("Done")]);
    let project = tempdir().unwrap();
    let (diffs, results) = work(&project, model);
    assert!(results[1].contains("send it again"), "{}", results[1]);
    assert_eq!(diffs.len(), 2);
    assert_eq!(fs::read_to_string(project.path().join("b.txt")).unwrap(), "two");
}

#[test]
fn two_edits_of_one_file_in_one_reply_both_run() {
    let edit = |old, new| ("edit_file", json!({"path": "b.txt", "old_text": old, "new_text": new}));
    let project = tempdir().unwrap();
    fs::write(project.path().join("b.txt"), "one\ntwo\n").unwrap();
    work(&project, then_answer(calls([edit("one", "0\n1"), edit("two", "2")])));
    assert_eq!(fs::read_to_string(project.path().join("b.txt")).unwrap(), "0\n1\n2\n");
}

#[test]
fn a_child_in_a_folder_has_the_projects_rules_and_skills_and_its_diff_is_of_its_own_file() {
    let project = tempdir().unwrap();
    let root = project.path();
    fs::create_dir_all(root.join("skills/brew")).unwrap();
    fs::create_dir(root.join("docs")).unwrap();
    fs::write(root.join("AGENTS.md"), "Prices are in euros").unwrap();
    let skill = "---\nname: brew\ndescription: Making tea\n---\nUse 80 degrees";
    fs::write(root.join("skills/brew/SKILL.md"), skill).unwrap();
    fs::write(root.join("docs/a.txt"), "menu\n").unwrap();

    let model = Scripted::from_fn(|request| {
        let last = &request.messages.last().unwrap().content;
        Ok(match last.as_str() {
            "Go" => call("spawn", json!({"task": "Brew", "folder": "docs"})),
            "Brew" => call("read_skill", json!({"name": "brew"})),
            _ if last.starts_with("Use 80") => {
                call("write_file", json!({"path": "a.txt", "content": "80\n"}))
            }
            _ => say("Done"),
        })
    });
    let (diffs, _) = work(&project, model.clone());
    assert!(diffs[0].contains("-menu\n+80"), "{diffs:?}");
    for request in model.requests() {
        let prompt = &request.messages[0].content;
        assert!(prompt.contains("Prices are in euros") && prompt.contains("brew: Making tea"));
    }
}
