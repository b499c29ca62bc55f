mod calls;
mod http;
mod official;
mod schemas;
mod settings;
mod starting;

use lesson_mcp::{Server, ServerSettings};
use lesson_streaming::StopFlag;
use miniagent::{Registry, ToolCall, Value, executor::run_call};
use std::time::Duration;

/// Cargo puts examples beside the folder that holds this test's program.
fn awkward_program() -> String {
    let name = format!("examples/mcp-awkward-server{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name);
    assert!(path.is_file(), "run all of `cargo test -p lesson-mcp`, which builds the server");
    path.display().to_string()
}

fn awkward(mode: &str) -> ServerSettings {
    let mut settings = ServerSettings::new("t", &awkward_program(), &[mode]);
    settings.probe_timeout = Duration::from_secs(60);
    settings
}

fn tools_of(settings: ServerSettings) -> Registry {
    let mut tools = Registry::default();
    Server::start(settings, &StopFlag::default()).unwrap().add_tools(&mut tools).unwrap();
    tools
}

/// What the model would see.
fn call(tools: &Registry, name: &str, args: Value) -> String {
    run_call(tools, &ToolCall::new(&format!("mcp_t_{name}"), args)).text
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
