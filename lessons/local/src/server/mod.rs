//! The server: which requests it takes, and which function answers each.

mod chat;
mod http;
mod inspect;
mod request;
mod state;

pub use state::Server;

use http::{Connection, Head, Refusal};
use serde_json::json;
use std::net::TcpListener;

/// Answers requests until the program ends. The model works on one of them at a time.
pub fn serve(server: &Server, listener: &TcpListener) {
    std::thread::scope(|threads| {
        for stream in listener.incoming().flatten() {
            threads.spawn(move || {
                let mut connection = Connection::new(stream);
                if let Err(refusal) = answer(server, &mut connection) {
                    connection.refuse(&refusal);
                }
                connection.close();
            });
        }
    });
}

fn answer(server: &Server, connection: &mut Connection) -> Result<(), Refusal> {
    let head = connection.read_head()?;
    if is_from_a_web_page(&head) {
        let why = "only programs on this computer may ask, at 127.0.0.1. Web pages may not";
        return Err(Refusal::new(403, "forbidden", why));
    }

    let reply = match (head.method.as_str(), head.path.as_str()) {
        ("POST", "/v1/chat/completions") => {
            let body = connection.read_json(&head)?;
            return chat::answer(server, body, connection);
        }
        ("GET", "/v1/models") => {
            let model = json!({"id": server.name, "object": "model", "created": 0, "owned_by": ""});
            json!({"object": "list", "data": [model]})
        }
        ("POST", "/v1/inspect/prompt") => inspect::prompt(server, connection.read_json(&head)?)?,
        ("POST", "/v1/inspect/tokens") => inspect::tokens(server, connection.read_json(&head)?)?,
        ("POST", "/v1/inspect/next") => inspect::next(server, connection.read_json(&head)?)?,
        (method, path) => {
            let why = format!("there is no {method} {path}. Use POST /v1/chat/completions");
            return Err(Refusal::new(404, "not_found", why));
        }
    };
    Ok(connection.send_json(200, &reply)?)
}

/// Any page that you open can make your browser send a request to 127.0.0.1. The browser then adds
/// `Origin`. A page can also point its own name at 127.0.0.1, and then `Host` has that name.
fn is_from_a_web_page(head: &Head) -> bool {
    let host = head.header("host").unwrap_or_default();
    let name = host.split(':').next().unwrap_or_default().to_lowercase();
    head.header("origin").is_some() || !["127.0.0.1", "localhost"].contains(&name.as_str())
}
