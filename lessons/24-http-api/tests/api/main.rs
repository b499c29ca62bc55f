mod background;
mod chat;
mod client;
mod guard;
mod log;
mod sessions;
mod workspace;
