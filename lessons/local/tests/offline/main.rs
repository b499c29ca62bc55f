//! Tests that need no download. They use a tiny model with random weights, or a scripted one.

mod chat;
mod command;
mod download;
mod network;
mod refusals;
mod scripted;
mod tiny;
