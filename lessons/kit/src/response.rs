//! What the mock server sends back, well or badly.

use miniagent::{Reply, Value, json};
use std::io::{self, Write};
use std::{net::TcpStream, thread, time::Duration};

pub struct Response {
    status: u16,
    headers: String,
    body: Body,
}

enum Body {
    Whole(Vec<u8>),
    Pieces(Vec<Vec<u8>>, Duration),
    HangUp,
}

impl Response {
    pub fn new(status: u16, body: impl Into<Vec<u8>>) -> Response {
        Response { status, headers: String::new(), body: Body::Whole(body.into()) }
    }

    pub fn json(status: u16, body: &Value) -> Response {
        Response::new(status, body.to_string()).header("Content-Type", "application/json")
    }

    /// A provider's refusal.
    pub fn error(status: u16, message: &str) -> Response {
        Response::json(status, &json!({"error": {"message": message}}))
    }

    /// A provider's chat completion.
    pub fn reply(reply: &Reply) -> Response {
        let finish_reason = if reply.cut_short { "length" } else { "stop" };
        let choice = json!({"message": reply.message, "finish_reason": finish_reason});
        Response::json(200, &json!({"choices": [choice], "usage": reply.usage}))
    }

    /// An event stream: each piece is written after `pause`, and then the connection closes.
    pub fn stream<P: Into<Vec<u8>>>(
        pieces: impl IntoIterator<Item = P>,
        pause: Duration,
    ) -> Response {
        let body = Body::Pieces(pieces.into_iter().map(Into::into).collect(), pause);
        Response { body, ..Response::new(200, "") }.header("Content-Type", "text/event-stream")
    }

    /// Closes the connection without a word.
    pub fn hang_up() -> Response {
        Response { body: Body::HangUp, ..Response::new(200, "") }
    }

    pub fn header(mut self, name: &str, value: &str) -> Response {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    /// Returns whether the connection stays open.
    pub(crate) fn write(self, mut stream: &TcpStream) -> io::Result<bool> {
        let head = format!("HTTP/1.1 {} Mock\r\n{}", self.status, self.headers);
        match self.body {
            Body::Whole(body) => {
                let head = format!("{head}Content-Length: {}\r\n\r\n", body.len());
                stream.write_all(&[head.into_bytes(), body].concat())?;
                return Ok(true);
            }
            Body::Pieces(pieces, pause) => {
                stream.write_all(format!("{head}Connection: close\r\n\r\n").as_bytes())?;
                for piece in pieces {
                    thread::sleep(pause);
                    stream.write_all(&piece)?;
                }
            }
            Body::HangUp => {}
        }
        Ok(false)
    }
}
