//! The core's tests. Most drive the real binary against a strict server on loopback.

mod agent_loop;
mod calculator;
mod command_line;
mod file_tools;
mod guards;
mod harness;
mod memory_file;
mod ollama;
mod paths;
mod properties;
mod providers;
mod recovery;
mod replies;
mod requests;
mod search;
mod settings;
mod size;
mod unix_tool;
