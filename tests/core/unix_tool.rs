//! Pipes, and settings that follow the user from folder to folder.

use crate::harness::Setup;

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
        ("LLM_EXTRA_BODY='{\"seed\": 1}'", "mine", "Bearer my-secret"),
        ("LLM_MODEL=theirs", "theirs", "Bearer ollama"),
        ("LLM_REMOTE_URL=http://127.0.0.1:1", "qwen3:8b", "Bearer ollama"),
    ] {
        setup.write(".env", local);
        setup.run(&["task"]).ended(0, &[]);
        let request = setup.server.received().pop().unwrap();
        assert_eq!(request.json()["model"], model);
        assert_eq!(request.json().get("seed"), None);
        assert_eq!(request.headers["authorization"], key);
    }
}

#[test]
fn another_programs_settings_do_not_stop_us() {
    let setup = Setup::agreeable();
    let theirs = "APP_NAME=My Shop\nOWNER=Mia's\nDIR=C:\\Users\n[mail]\nKEY=\"a\nb\"\nSIZE=8b\n";
    let ours = "LLM_EXTRA_BODY='{\n\"seed\": 7}'\nexport LLM_MODEL=m:${SIZE} ";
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
