//! The model's files: getting them, checking them, and copying them for someone else.

mod checksum;
pub mod folder;
pub mod hub;
mod transfer;
