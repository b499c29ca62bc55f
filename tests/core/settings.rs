use crate::harness::Setup;
use miniagent::{Config, json, model::client::Client};

#[test]
fn the_environment_wins_over_a_dotenv_saved_on_windows() {
    let setup = Setup::agreeable().set("LLM_MODEL", " from-env ");
    setup.write(".env", "\u{feff}LLM_MODEL=x\r\n\r\n# note\rllm_api_key = 'ab$cd'\r\n");
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.sent()[0]["model"], "from-env");
    assert_eq!(setup.server.received()[0].headers["authorization"], "Bearer ab$cd");
}

#[test]
fn letter_case_spaces_and_a_trailing_slash_do_not_matter() {
    let setup = Setup::agreeable().set("LLM_MODE", " Remote ");
    let url = format!(" {}/remote/v1/ ", setup.server.url.to_uppercase());
    let setup = setup.set("LLM_REMOTE_URL", &url);
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.server.received()[0].path, "/remote/v1/chat/completions");
}

#[test]
fn a_bad_value_is_named_with_its_remedy() {
    for (name, value, words) in [
        ("LLM_MODE", "cloud", ["LLM_MODE", "remote"]),
        ("LLM_MODE", "remote", ["LLM_REMOTE_URL", "https://"]),
        ("LLM_LOCAL_URL", "localhost:11434", ["LLM_LOCAL_URL", "http://"]),
        ("SEARCH_URL", "ftp://x", ["SEARCH_URL", "http://"]),
        ("MAX_STEPS", "0", ["MAX_STEPS", "above 0"]),
        ("MAX_STEPS", "ten", ["MAX_STEPS", "whole number"]),
        ("LLM_TIMEOUT", "-1", ["LLM_TIMEOUT", "above 0"]),
        ("USE_PLANNER", "maybe", ["USE_PLANNER", "true"]),
        ("LLM_THINK_MODE", "hard", ["LLM_THINK_MODE", "auto"]),
        ("LLM_EXTRA_BODY", "[1]", ["LLM_EXTRA_BODY", "single quotes"]),
        ("FILE_BASE_DIR", "a-file", ["FILE_BASE_DIR", "folder"]),
    ] {
        let setup = Setup::agreeable().set(name, value);
        setup.write("a-file", "");
        setup.run(&["task"]).ended(2, &words);
    }
}

#[test]
fn a_bad_dotenv_line_is_located_and_never_quoted() {
    let setup = Setup::agreeable();
    setup.write(".env", "LLM_MODEL=m\nLLM_API_KEY=top secret\nMAX_STEPS=3\n");
    let ran = setup.run(&["task"]);
    assert!(!ran.ended(2, &[".env", "LLM_API_KEY", "single quotes"]).err.contains("secret"));
    for line in ["LLM_API_KEY=ab$cd", r#"LLM_API_KEY="ab$cd""#, "LLM_API_KEY=${OTHER_KEY}"] {
        setup.write(".env", line);
        setup.run(&["task"]).ended(2, &["LLM_API_KEY", "$", "single quotes"]);
    }
    setup.write(".env", b"\xff\xfeL\0L\0M\0");
    setup.run(&["task"]).ended(2, &[".env", "UTF-8"]);
}

#[test]
fn the_example_file_works_as_it_is_and_with_every_line_uncommented() {
    let example = include_str!("../../.env.example");
    let setting = regex::Regex::new(r"(?m)^#([A-Z_]+=)").unwrap();
    for text in [example.into(), setting.replace_all(example, "$1")] {
        let setup = Setup::agreeable();
        setup.write(".env", text.as_ref());
        setup.run(&["--demo", "Compute 6*7 and write it to a.txt"]).ended(0, &[]);
        assert_eq!(setup.read("workspace/a.txt"), "42");
    }
}

/// Builds a body only. Nothing is sent to these addresses.
#[test]
fn only_your_own_server_gets_the_switch_for_thinking() {
    let local =
        json!({"reasoning_effort": "none", "chat_template_kwargs": {"enable_thinking": false}});
    for (url, model, mode, expected) in [
        ("http://localhost:8080/v1", "qwen3:8b", "auto", local.clone()),
        ("http://localhost:8080/v1", "qwen3:8b", "on", json!({})),
        ("http://localhost:8080/v1", "qwen3-4b-thinking", "auto", json!({})),
        ("http://localhost:8080/v1", "llama3", "auto", json!({})),
        ("http://localhost:8080/v1", "llama3", "OFF", local),
        ("https://api.groq.com/openai/v1", "qwen/qwen3-32b", "auto", json!({})),
        ("https://api.openai.com/v1", "gpt-5", "off", json!({})),
    ] {
        let mut config = Config::default();
        config.set("LLM_LOCAL_URL", url);
        config.set("LLM_MODEL", model);
        config.set("LLM_THINK_MODE", mode);
        let request = miniagent::Request { messages: Vec::new(), tools: Vec::new() };
        let mut body = Client::new(&config).unwrap().body(&request);
        body.as_object_mut().unwrap().retain(|name, _| name != "model" && name != "messages");
        assert_eq!(body, expected, "{url} {model} {mode}");
    }
}

#[test]
fn the_extra_body_is_merged_and_wins() {
    let extra = r#"{"reasoning_effort": "low", "seed": 7}"#;
    let setup = Setup::agreeable().set("LLM_EXTRA_BODY", extra);
    setup.run(&["task"]).ended(0, &[]);
    assert_eq!(setup.sent()[0]["reasoning_effort"], "low");
    assert_eq!(setup.sent()[0]["seed"], 7);
}
