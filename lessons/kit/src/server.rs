//! The one mock server. It speaks HTTP by hand because tests need it to misbehave on request:
//! to hang up, to stall, or to split a character between two writes.

use crate::{Response, Scripted, check_request};
use miniagent::{Message, Model, Reply, Request, Result, Value, json};
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// Listens on a free loopback port until the process ends.
pub struct Server {
    /// Such as `http://127.0.0.1:40123`. Every path below it reaches the handler.
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
}

/// One request, as it arrived.
#[derive(Clone, Debug)]
pub struct Received {
    pub method: String,
    /// With its query, if it has one.
    pub path: String,
    /// The names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
    /// Which connection it came on, counted from 0.
    pub connection: usize,
}

impl Received {
    /// The body as JSON, or `null` if it is something else.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

impl Server {
    /// Answers every request with `handler`, on a thread for each connection.
    pub fn start(handler: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free loopback port");
        let url = format!("http://{}", listener.local_addr().expect("a bound port"));
        let server = Server { url, received: Arc::default() };
        let log = server.received.clone();
        let answer = Arc::new(move |request: Received| {
            log.lock().unwrap().push(request.clone());
            handler(&request)
        });
        thread::spawn(move || {
            for (connection, stream) in listener.incoming().flatten().enumerate() {
                let answer = answer.clone();
                thread::spawn(move || serve(stream, connection, &*answer));
            }
        });
        server
    }

    /// A strict provider: status 400 for an invalid request, and `handler` for the rest.
    pub fn strict(handler: impl Fn(&Received) -> Response + Send + Sync + 'static) -> Server {
        Server::start(move |request| match check_body(&request.json()) {
            Ok(()) => handler(request),
            Err(error) => Response::error(400, &error.to_string()),
        })
    }

    /// A strict provider with a scripted model behind it. The model sees the messages and tools.
    pub fn scripted(model: Arc<Scripted>) -> Server {
        Server::strict(move |request| match ask(&model, &request.json()) {
            Ok(reply) => Response::reply(&reply),
            Err(error) => Response::error(400, &error.to_string()),
        })
    }

    /// Everything that it has been sent, oldest first.
    pub fn received(&self) -> Vec<Received> {
        self.received.lock().unwrap().clone()
    }
}

fn check_body(body: &Value) -> Result<()> {
    if body["tools"] == json!([]) {
        return Err("`tools` must not be empty".into());
    }
    let specs = specs_in(body);
    if specs.iter().any(|spec| spec["name"] == "search") {
        return Err("a tool may not be named `search`".into());
    }
    for message in body["messages"].as_array().into_iter().flatten() {
        let mut fields = message.as_object().into_iter().flat_map(|fields| fields.keys());
        if let Some(field) = fields.find(|field| field.starts_with("miniagent_")) {
            return Err(format!("property '{field}' is unsupported").into());
        }
    }
    check_request(&body["messages"], &specs)
}

fn specs_in(body: &Value) -> Vec<Value> {
    let tools = body["tools"].as_array().into_iter().flatten();
    tools.map(|tool| tool["function"].clone()).collect()
}

fn ask(model: &Scripted, body: &Value) -> Result<Reply> {
    let messages: Vec<Message> = serde_json::from_value(body["messages"].clone())?;
    model.chat(&Request { messages, tools: specs_in(body) }, &mut |_| Ok(()))
}

fn serve(
    stream: TcpStream,
    connection: usize,
    answer: &dyn Fn(Received) -> Response,
) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(&stream);
    while let Some(request) = read_request(&mut reader, connection)? {
        if !answer(request).write(&stream)? {
            break;
        }
    }
    Ok(())
}

fn read_request(reader: &mut impl BufRead, connection: usize) -> io::Result<Option<Received>> {
    let mut lines = reader.lines().map_while(io::Result::ok).take_while(|line| !line.is_empty());
    let Some(first) = lines.next() else { return Ok(None) };
    let mut words = first.split(' ').map(String::from);
    let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let mut headers = HashMap::new();
    for line in lines {
        let (name, value) = line.split_once(':').unwrap_or_default();
        headers.insert(name.to_lowercase(), value.trim().to_string());
    }
    let length = headers.get("content-length").and_then(|text| text.parse().ok());
    let mut body = String::new();
    reader.take(length.unwrap_or(0)).read_to_string(&mut body)?;
    Ok(Some(Received { method, path, headers, body, connection }))
}
