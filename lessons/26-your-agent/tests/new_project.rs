//! `cargo lesson new`, in temporary folders outside the checkout.

use lesson_kit::{Scripted, Server, call, root, say, tempdir};
use lesson_runner::project::{Template, create};
use miniagent::json;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

#[test]
fn a_project_has_its_files_and_no_placeholder() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("new/agent");
    let files = create(&folder, Template::Small).unwrap();

    for name in ["Cargo.toml", "Cargo.lock", ".env.example", ".gitignore", "src/main.rs"] {
        assert!(files.contains(&folder.join(name)), "{name} is missing");
    }
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        assert!(!text.contains("{{name}}") && !text.contains("{{checkout}}"), "{file:?}");
    }
}

#[test]
fn any_folder_name_gives_a_name_that_cargo_accepts() {
    let parent = tempdir().unwrap();
    let names = [
        ("My Agent", "my-agent"),
        ("tea_bot.v2", "tea_bot-v2"),
        ("茶", "my-agent"),
        ("2go", "my-2go"),
        ("build", "my-build"),
        ("regex", "my-regex"),
    ];
    for (folder, package) in names {
        let folder = parent.path().join(folder);
        create(&folder, Template::Small).unwrap();
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        assert!(manifest.contains(&format!("name = \"{package}\"")), "{manifest}");
    }
}

#[test]
fn if_one_file_exists_nothing_is_written() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("README.md"), "mine").unwrap();

    let error = create(folder.path(), Template::Small).unwrap_err().to_string();
    assert!(error.contains("README.md exists"), "{error}");
    assert_eq!(fs::read_to_string(folder.path().join("README.md")).unwrap(), "mine");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
#[ignore = "it compiles a whole new project"]
fn a_new_project_runs_passes_its_tests_takes_a_new_tool_and_installs() {
    let parent = tempdir().unwrap();
    let project = parent.path().join("tea helper");
    create(&project, Template::Small).unwrap();

    // As after the workshop's preparation, the checkout has compiled what the project needs.
    cargo(root(), &["build", "--package", "lesson-your-agent", "--example", "demo-26"]);
    lesson_runner::compiled::copy(root(), &project).unwrap();
    let log = cargo(&project, &["test"]);
    assert!(log.contains("3 passed") && log.contains("Compiling tea-helper"), "{log}");
    assert!(!log.contains("Compiling ring") && !log.contains("Compiling serde"), "{log}");

    let answer = cargo(&project, &["run", "--", "--demo", "Hello"]);
    assert!(answer.starts_with("My instructions say: You help the user"), "{answer}");
    let answer = cargo(&project, &["run", "--", "--demo", r#"count_words {"text": "a b"}"#]);
    assert!(answer.starts_with("The tool said: 2 words\n"), "{answer}");

    add_the_solution_as_the_page_says(&project);
    assert!(cargo(&project, &["test"]).contains("6 passed"));

    let tool = project.join("src/count_words.rs");
    let code = fs::read_to_string(&tool).unwrap();
    fs::write(&tool, code.replace(".count()", r#".nth(9).expect("a bug")"#)).unwrap();
    let answer = cargo(&project, &["run", "--", "--demo", r#"count_words {"text": "a b"}"#]);
    assert!(answer.starts_with("The tool said: Error: the tool crashed"), "{answer}");

    let home = parent.path().join("home");
    cargo(&project, &["install", "--debug", "--path", ".", "--root", home.to_str().unwrap()]);
    expect_a_task_over_http(&home.join("bin/tea-helper"));
}

/// Runs Cargo in the project, with no network, and returns its stdout and then its stderr.
fn cargo(project: &Path, arguments: &[&str]) -> String {
    let mut cargo = lesson_runner::cargo();
    cargo.current_dir(project).args(["--offline", "--locked"]).args(arguments);
    let output = cargo.stdin(Stdio::null()).output().unwrap();
    let log = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{log}");
    log
}

fn add_the_solution_as_the_page_says(project: &Path) {
    fs::write(project.join("src/order_total.rs"), include_str!("../solution.rs")).unwrap();

    let mut main = fs::read_to_string(project.join("src/main.rs")).unwrap();
    for line in ["mod count_words;", "agent.tools.add(count_words::CountWords);"] {
        let copy = line.replace("count_words", "order_total").replace("CountWords", "OrderTotal");
        main = main.replace(line, &format!("{line}\n{copy}"));
    }
    fs::write(project.join("src/main.rs"), main).unwrap();
}

/// The installed program finds its server in .env, and writes only inside `workspace`.
fn expect_a_task_over_http(program: &Path) {
    let model = Scripted::new([
        call("order_total", json!({"tea": "sencha", "tins": 4})),
        call("write_file", json!({"path": "quote.txt", "content": "36"})),
        say("Saved."),
    ]);
    let server = Server::scripted(model.clone());
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(".env"), format!("LLM_LOCAL_URL={}\n", server.url)).unwrap();

    let mut command = Command::new(program);
    command.args(["--yes", "Quote 4 sencha"]).current_dir(&folder).env_clear();
    let output = command.stdin(Stdio::null()).output().unwrap();

    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), "Saved.", "{output:?}");
    assert_eq!(model.requests()[1].messages[3].content, "4 tins of sencha cost 36");
    assert_eq!(fs::read_to_string(folder.path().join("workspace/quote.txt")).unwrap(), "36");
}
