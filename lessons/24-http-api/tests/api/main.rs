mod background;
mod chat;
mod client;
mod guard;
mod log;
mod project;
mod sessions;
mod workspace;
