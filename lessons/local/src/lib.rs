//! Runs a small real model on this computer, behind an OpenAI-style address.
//!
//! A request goes down this list, and its reply comes back up:
//!
//! - [`server`] speaks HTTP and JSON.
//! - [`text`] turns messages into tokens, and tokens into text and tool calls.
//! - [`engine`] asks for one token after another.
//! - [`network`] does the arithmetic that gives each possible next token a score.
//!
//! Before all that, [`files`] downloads the model and checks it.

#![deny(unsafe_code)]

pub mod engine;
pub mod files;
pub mod network;
pub mod server;
pub mod text;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

/// The model's name on Hugging Face, unless `--model` gives another.
pub const DEFAULT_MODEL: &str = "ibm-granite/granite-4.0-350m";

/// Reads one of the model's JSON files. An error names the file.
fn read_json<T: serde::de::DeserializeOwned>(path: &std::path::Path) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|error| about(path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| about(path, error))
}

/// Adds a file's name to an error, which does not have one by itself.
fn about(path: &std::path::Path, error: impl std::fmt::Display) -> Error {
    format!("{}: {error}", path.display()).into()
}
