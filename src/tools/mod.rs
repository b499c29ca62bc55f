//! The built-in tools. Each is one file, with a `spec` and a `call`.

pub mod calculator;
pub mod file_io;
pub mod search;
