//! The built-in tools. Each is one file, and all have the same shape.

pub mod calculator;
pub mod file_io;
pub mod search;
