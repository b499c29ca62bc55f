//! What the outside world forces on any agent. No lesson asks you to read it.
//! Each file has one job, which its first lines describe.

pub mod arguments;
pub mod console;
pub mod demo;
pub mod file_tools;
pub mod files;

pub(crate) mod advice;
pub(crate) mod arithmetic;
pub(crate) mod clipping;
pub(crate) mod dotenv;
pub(crate) mod duckduckgo;
pub(crate) mod file_errors;
pub(crate) mod fitting;
pub(crate) mod history;
pub(crate) mod http;
pub(crate) mod model_text;
pub(crate) mod printing;
pub(crate) mod providers;
pub(crate) mod quirks;
pub(crate) mod results_first;
pub(crate) mod retries;
pub(crate) mod settings;
pub(crate) mod standard_traits;
pub(crate) mod synonyms;
