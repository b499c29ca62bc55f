//! The real server, around a scripted network that writes a fixed text one byte at a time.

use crate::tiny;
use miniagent_local::server::{Server, serve};
use miniagent_local::{Result, engine::Engine, network::Network, text::Language};
use serde_json::{Value, json};
use std::net::{SocketAddr, TcpListener};
use std::sync::{Arc, Mutex};

struct Script {
    /// The end of every prompt.
    opening: Vec<u32>,
    reply: Vec<u32>,
    text: Vec<u32>,
    tokens_read: Arc<Mutex<usize>>,
}

impl Network for Script {
    fn read(&mut self, start: usize, tokens: &[u32]) -> Result<Vec<f32>> {
        self.text.truncate(start);
        self.text.extend(tokens);
        *self.tokens_read.lock().unwrap() += tokens.len();

        let opening = self.text.windows(self.opening.len()).rposition(|part| part == self.opening);
        let written = opening.map_or(0, |at| self.text.len() - at - self.opening.len());
        let mut scores = vec![0.0; tiny::VOCABULARY];
        scores[*self.reply.get(written).unwrap_or(&tiny::END) as usize] = 1.0;
        Ok(scores)
    }
}

pub struct Scripted {
    pub address: SocketAddr,
    pub tokens_read: Arc<Mutex<usize>>,
}

impl Scripted {
    pub fn start(reply: &str) -> Scripted {
        let language = Language::load(tiny::model().path()).unwrap();
        let tokens_read = Arc::default();
        let script = Script {
            opening: language.vocabulary.encode("assistant: ").unwrap(),
            reply: language.vocabulary.encode(reply).unwrap(),
            text: Vec::new(),
            tokens_read: Arc::clone(&tokens_read),
        };
        let engine = Mutex::new(Engine::new(Box::new(script), tiny::END));
        let server = Server { name: "scripted".into(), context: tiny::CONTEXT, language, engine };

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || serve(&server, &listener));
        Scripted { address, tokens_read }
    }

    /// The status and the body of the reply.
    pub fn post(&self, path: &str, body: &Value) -> (u16, String) {
        let request = ureq::post(format!("http://{}/v1/{path}", self.address));
        let request = request.config().proxy(None).http_status_as_error(false).build();
        let mut response = request.send(body.to_string()).unwrap();
        (response.status().as_u16(), response.body_mut().read_to_string().unwrap())
    }

    pub fn ask(&self, path: &str, body: &Value) -> Value {
        let (status, text) = self.post(path, body);
        assert_eq!(status, 200, "{text}");
        text.parse().unwrap()
    }
}

/// A request with one question, and these fields too.
pub fn request(fields: Value) -> Value {
    let mut body = json!({"messages": [{"role": "user", "content": "Hi"}]});
    body.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    body
}
