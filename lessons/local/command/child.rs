//! Runs miniagent or a lesson, with settings that point at our server.

use miniagent_local::{Result, server::Server};
use std::env;
use std::ffi::OsString;
use std::net::SocketAddr;
use std::process::{Command, ExitCode};

/// The status that shells give to a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub fn run(words: &[OsString], server: &Server, address: SocketAddr) -> Result<ExitCode> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(words);

    // The cargo that started us described this package in the environment. Some build scripts
    // watch those variables, and would rebuild each time that they came and went.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }

    // The environment wins over a .env file, so nothing meant for another model reaches this one.
    cargo.env("LLM_MODE", "local");
    cargo.env("LLM_LOCAL_URL", format!("http://{address}/v1"));
    cargo.env("LLM_MODEL", &server.name);
    cargo.env("LLM_API_KEY", "no-key-is-needed");
    cargo.env("LLM_EXTRA_BODY", "{}");
    cargo.env("CONTEXT_TOKENS", server.context.to_string());
    cargo.env("EMBEDDING_MODEL", "");
    cargo.env("JUDGE_MODEL", "");

    // Ctrl-C reaches both programs. The agent decides what it means, and the model must stay up.
    ctrlc::set_handler(|| {})?;

    let status = cargo.status().map_err(|error| format!("cannot start cargo: {error}"))?;
    Ok(ExitCode::from(u8::try_from(status.code().unwrap_or(INTERRUPTED)).unwrap_or(1)))
}
