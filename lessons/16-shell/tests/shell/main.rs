//! The first three modules speak `sh`, and the last speaks `cmd`.
#![cfg_attr(windows, allow(dead_code))]

#[cfg(unix)]
mod confining;
#[cfg(unix)]
mod ending;
#[cfg(unix)]
mod running;
#[cfg(windows)]
mod windows;

use lesson_common::StopFlag;
use lesson_kit::{TempDir, offline_config, tempdir};
use lesson_shell::Sandbox;
use miniagent::{Registry, ToolCall, Value, executor::run_call, json};
use std::path::PathBuf;

/// Long enough never to pass. A call that returns did so because its command ended.
const FOREVER: usize = 600_000;

/// A shell whose workspace is inside a folder that stands for the rest of the disk.
struct Shell {
    tools: Registry,
    stop: StopFlag,
    sandbox: Sandbox,
    outside: TempDir,
}

impl Shell {
    fn with(settings: &[(&str, &str)]) -> Shell {
        let outside = tempdir().unwrap();
        let mut config = offline_config(&outside.path().join("workspace"));
        for (name, value) in settings {
            config.set(name, value);
        }
        let (mut tools, stop) = (Registry::default(), StopFlag::default());
        let sandbox = lesson_shell::add_tools(&mut tools, &config, &stop).unwrap().sandbox();
        Shell { tools, stop, sandbox, outside }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.outside.path().join("workspace").join(name)
    }

    /// What the model would see.
    fn call(&self, tool: &str, args: Value) -> String {
        run_call(&self.tools, &ToolCall::new(tool, args)).text
    }

    fn exec(&self, command: &str) -> String {
        self.call("exec", json!({"command": command}))
    }

    fn leave_running(&self, command: &str) -> String {
        self.call("exec", json!({"command": command, "yield_time_ms": 0}))
    }
}
