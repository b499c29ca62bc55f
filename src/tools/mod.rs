//! The built-in tools. Each has a `spec` for the model to read, and a `call` for us to run.
//! Start with `calculator.rs`, which is the shortest.

mod arithmetic;
pub mod calculator;
pub mod files;
pub mod search;
