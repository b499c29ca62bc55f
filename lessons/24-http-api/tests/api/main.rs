mod background;
mod chat;
mod client;
mod guard;
mod sessions;
mod workspace;
