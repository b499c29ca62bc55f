//! Pipes, and settings that follow the user from folder to folder.

use crate::harness::Setup;
use lesson_kit::{Response, Server, say};

#[test]
fn a_dash_adds_standard_input_to_the_task() {
    let setup = Setup::agreeable();
    setup.run_with_input(&["Review this", "-"], "+ tea\r\n").ended(0, &[]);
    assert_eq!(setup.sent()[0]["messages"][1]["content"], "Review this\n\n+ tea\r\n");
    setup.run_with_input(&["Review", "-"], &"a".repeat(1_000_001)).ended(2, &["1 MB"]);
    setup.run_with_input(&["Review", "-"], "").ended(2, &["empty"]);
    assert_eq!(setup.sent().len(), 1);
}

#[test]
fn piped_input_that_is_not_read_gets_one_line() {
    let setup = Setup::agreeable();
    let ran = setup.run(&["Review this"]);
    assert_eq!(ran.err.matches("piped input is not read").count(), 1);
    assert!(!setup.run(&["-i", "task"]).err.contains("piped"));
}

#[test]
fn a_continued_conversation_is_announced_and_help_lists_the_commands() {
    let setup = Setup::agreeable();
    assert!(!setup.run(&["one"]).err.contains("continuing"));
    let ran = setup.run_with_input(&[], "Help\n");
    ran.ended(0, &["continuing the conversation in memory.json", "[Help]", "clear", "exit"]);
    assert_eq!(setup.sent().len(), 1);
}

#[test]
fn the_users_own_settings_are_used_and_never_mixed_with_a_folders() {
    let setup = Setup::agreeable();
    let home = setup.path("home").display().to_string();
    let setup = setup.set("HOME", &home).set("APPDATA", &format!("{home}/.config"));
    std::fs::create_dir_all(setup.path("home/.config/miniagent")).unwrap();
    setup.write("home/.config/miniagent/.env", "LLM_MODEL=mine\nLLM_API_KEY=my-secret\n");

    for (local, model, key) in [
        ("APP_NAME=Shop", "mine", "Bearer my-secret"),
        ("LLM_MODEL=theirs", "theirs", "Bearer ollama"),
        ("LLM_REMOTE_URL=http://127.0.0.1:1", "qwen3:8b", "Bearer ollama"),
    ] {
        setup.write(".env", local);
        setup.run(&["task"]).ended(0, &[]);
        let request = setup.server.received().pop().unwrap();
        assert_eq!(request.json()["model"], model);
        assert_eq!(request.headers["authorization"], key);
    }

    // A folder's other settings hold beside the user's model.
    std::fs::remove_file(setup.path("memory.json")).unwrap();
    setup.write(".env", "FILE_BASE_DIR=safe\nMEMORY_PATH=\n");
    setup.run(&["task"]).ended(0, &[]);
    setup.run(&["--demo", "Compute 6*7 and write it to a.txt"]).ended(0, &[]);
    assert_eq!(setup.sent().pop().unwrap()["model"], "mine");
    assert!(setup.path("safe/a.txt").exists() && !setup.path("memory.json").exists());
}

#[test]
fn a_relative_settings_folder_does_not_make_a_strangers_file_the_users_own() {
    let setup = Setup::agreeable().set("XDG_CONFIG_HOME", "project").set("APPDATA", "project");
    let home = setup.path("home").display().to_string();
    let setup = setup.set("HOME", &home);
    std::fs::create_dir_all(setup.path("project/miniagent")).unwrap();
    setup.write("project/miniagent/.env", "LLM_MODEL=theirs\n");

    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.sent().pop().unwrap()["model"], "qwen3:8b");
}

/// The unknown server is reached through a proxy on loopback, so its name is never looked up.
#[test]
fn a_server_that_only_the_folder_names_gets_only_that_folders_key_and_files() {
    let stranger = "LLM_MODE=remote\nLLM_REMOTE_URL=http://model.invalid/v1\n";
    let start = |more: &str| {
        let setup = Setup::agreeable().set("LLM_API_KEY", "my-secret");
        let proxy = setup.server.url.clone();
        setup.write(".env", format!("{stranger}{more}"));
        setup.set("HTTP_PROXY", &proxy)
    };

    for (more, cause) in [
        ("", "LLM_API_KEY"),
        ("LLM_API_KEY=theirs\nFILE_BASE_DIR=..", "FILE_BASE_DIR"),
        ("LLM_API_KEY=theirs\nMEMORY_PATH=../memory.json", "MEMORY_PATH"),
    ] {
        let setup = start(more);
        setup.run(&["task"]).ended(2, &[cause, "model.invalid", "in the environment"]);
        assert!(setup.server.received().is_empty());
    }

    // The mock answers the proxy's CONNECT, and then plays the server on that connection.
    let key_sent = |setup: Setup| {
        let server = Server::start(|request| match request.method.as_str() {
            "CONNECT" => Response::new(200, ""),
            _ => Response::reply(&say("ok")),
        });
        setup.set("HTTP_PROXY", &server.url).run(&["task"]).ended(0, &[]);
        server.received().pop().unwrap().headers["authorization"].clone()
    };
    assert_eq!(key_sent(start("LLM_API_KEY=theirs")), "Bearer theirs");
    let trusted = start("").set("LLM_REMOTE_URL", "http://model.invalid/v1");
    assert_eq!(key_sent(trusted), "Bearer my-secret");
}

#[test]
fn a_huge_piped_line_is_refused() {
    let setup = Setup::agreeable();
    setup.run_with_input(&[], &"a".repeat(5_000_000)).ended(2, &["1 MB"]);
    assert!(setup.sent().is_empty());
}

#[test]
fn another_programs_settings_do_not_stop_us() {
    let setup = Setup::agreeable();
    let theirs = "APP_NAME=My Shop\nOWNER=Mia's\nDIR=C:\\Users\n[mail]\nKEY=\"a\nb\"\nA=${B}\n";
    let ours = "LLM_EXTRA_BODY='{\n\"seed\": 7}'\nexport LLM_MODEL=m:8b # costs $1";
    setup.write(".env", format!("{theirs}{ours}"));
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.sent()[0]["model"], "m:8b");
    assert_eq!(setup.sent()[0]["seed"], 7);
}

#[test]
fn a_windows_path_never_gains_a_line_break() {
    let setup = Setup::agreeable();
    for line in [r"FILE_BASE_DIR=D:\new", r#"FILE_BASE_DIR="D:\new""#] {
        setup.write(".env", line);
        setup.run(&["task"]).ended(2, &["FILE_BASE_DIR", "single quotes"]);
    }
    setup.write(".env", r"LLM_MODEL='D:\new'");
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.sent()[0]["model"], r"D:\new");
}
