//! One HTTP connection, which carries one request and its reply.

use serde_json::{Value, json};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

const MAX_HEAD_BYTES: u64 = 64 * 1024;
/// Many times more than the model can read.
const MAX_BODY_BYTES: u64 = 1024 * 1024;
/// A client that neither sends nor reads for this long is dropped.
const PATIENCE: Duration = Duration::from_secs(30);

/// Why a request gets no answer.
pub struct Refusal {
    status: u16,
    code: &'static str,
    message: String,
}

impl Refusal {
    pub fn new(status: u16, code: &'static str, message: impl ToString) -> Refusal {
        Refusal { status, code, message: message.to_string() }
    }

    pub fn invalid(message: impl ToString) -> Refusal {
        Refusal::new(400, "invalid_request", message)
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Refusal {
        Refusal::new(500, "server_error", error)
    }
}

pub struct Head {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    pub fn header(&self, wanted: &str) -> Option<&str> {
        let found = self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
        found.map(|(_, value)| value.as_str())
    }
}

pub struct Connection {
    reader: BufReader<TcpStream>,
    /// Whether the reply has begun as a stream of events.
    streaming: bool,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        // These fail only if the client has gone, and the first read will show that.
        let _ = stream.set_read_timeout(Some(PATIENCE));
        let _ = stream.set_write_timeout(Some(PATIENCE));
        let _ = stream.set_nodelay(true);
        Connection { reader: BufReader::new(stream), streaming: false }
    }

    pub fn read_head(&mut self) -> Result<Head, Refusal> {
        let mut bytes = Vec::new();
        let mut limited = (&mut self.reader).take(MAX_HEAD_BYTES);
        while !bytes.ends_with(b"\r\n\r\n") {
            if limited.read_until(b'\n', &mut bytes).map_err(Refusal::invalid)? == 0 {
                return Err(Refusal::invalid("the headers are incomplete, or longer than 64 KB"));
            }
        }

        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&bytes).map_err(Refusal::invalid)?;
        let pair = |header: &httparse::Header| {
            (header.name.to_string(), String::from_utf8_lossy(header.value).into_owned())
        };
        Ok(Head {
            method: request.method.unwrap_or_default().to_string(),
            path: request.path.unwrap_or_default().split('?').next().unwrap_or_default().into(),
            headers: request.headers.iter().map(pair).collect(),
        })
    }

    pub fn read_json(&mut self, head: &Head) -> Result<Value, Refusal> {
        if head.header("expect").is_some() {
            self.send("HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        let body: Box<dyn Read> = if head.header("transfer-encoding").is_some() {
            Box::new(chunked_transfer::Decoder::new(&mut self.reader))
        } else {
            let length = head.header("content-length").unwrap_or("0").parse();
            Box::new((&mut self.reader).take(length.map_err(Refusal::invalid)?))
        };

        let mut bytes = Vec::new();
        body.take(MAX_BODY_BYTES + 1).read_to_end(&mut bytes).map_err(Refusal::invalid)?;
        if bytes.len() as u64 > MAX_BODY_BYTES {
            let why = "the request is too long: it is over 1 MB";
            return Err(Refusal::new(413, "context_length_exceeded", why));
        }

        // Some editors on Windows start a file with these three bytes.
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let not_json = |error| Refusal::invalid(format!("the body is not JSON: {error}"));
        serde_json::from_slice(json).map_err(not_json)
    }

    pub fn send_json(&mut self, status: u16, body: &Value) -> crate::Result<()> {
        let body = body.to_string();
        let status = ureq::http::StatusCode::from_u16(status)?;
        self.send(&format!(
            "HTTP/1.1 {status}\r\nContent-Type: application/json\r\n\
            Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
            body.len()
        ))
    }

    /// Sends one event of a stream. `data` must be one line.
    pub fn send_event(&mut self, data: &str) -> crate::Result<()> {
        if !self.streaming {
            self.streaming = true;
            self.send(
                "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream; charset=utf-8\r\n\
                Connection: close\r\n\r\n",
            )?;
        }
        self.send(&format!("data: {data}\n\n"))
    }

    pub fn refuse(&mut self, refusal: &Refusal) {
        let Refusal { status, code, message } = refusal;
        let kind = if *status < 500 { "invalid_request_error" } else { "server_error" };
        let body = json!({"error": {"message": message, "type": kind, "code": code}});

        // If this fails, nobody is left to tell.
        let _ = match self.streaming {
            true => self.send_event(&body.to_string()),
            false => self.send_json(*status, &body),
        };
    }

    /// Fails if the client has gone, so that the model does not work for nobody.
    pub fn check_open(&self) -> crate::Result<()> {
        let stream = self.reader.get_ref();
        stream.set_nonblocking(true)?;
        let waiting = stream.peek(&mut [0]);
        stream.set_nonblocking(false)?;
        match waiting {
            Ok(0) => Err("the client closed the connection".into()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Closing with a part of the request unread would make the client lose our reply.
    pub fn close(mut self) {
        let _ = self.reader.get_ref().shutdown(Shutdown::Write);
        let _ = io::copy(&mut self.reader, &mut io::sink());
    }

    fn send(&mut self, text: &str) -> crate::Result<()> {
        Ok(self.reader.get_mut().write_all(text.as_bytes())?)
    }
}
