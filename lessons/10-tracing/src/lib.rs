//! A trace: all that an agent sent, received and did, written to a file as it happens.
//!
//! [`Trace`] writes one [`Record`] a line. [`Recording`] reads the file back, and shows it as an
//! outline, Markdown, JSON or a web page. The idea is in `trace.rs`.

mod html;
mod markdown;
mod record;
mod recording;
mod rows;
mod secrets;
mod trace;

pub use record::{Entry, Record, ending};
pub use recording::{Recording, Totals};
pub use secrets::Secrets;
pub use trace::Trace;
