//! The server's half of the page. The browser's half is tested in `e2e/`.

mod diagram;
mod exact;
mod markdown;
mod routes;
