//! The real model, through the server that `--local` starts.

use crate::tokens::Source;
use miniagent::model::http::{http_client, is_loopback};
use miniagent::{Client, Result};
use serde_json::Value;

const ONLY_LOCAL: &str = "this lesson looks inside the model. Use --local in place of --live";

pub struct LocalServer {
    base: String,
}

impl LocalServer {
    pub fn new(client: &Client) -> Result<LocalServer> {
        match client.url.strip_suffix("/chat/completions") {
            Some(base) if is_loopback(base) => Ok(LocalServer { base: base.to_string() }),
            _ => Err(ONLY_LOCAL.into()),
        }
    }
}

impl Source for LocalServer {
    fn ask(&self, what: &str, body: Value) -> Result<Value> {
        let url = format!("{}/inspect/{what}", self.base);
        let mut response = http_client(&url, 600).post(&url).send(body.to_string())?;
        let text = response.body_mut().read_to_string()?;
        match response.status().as_u16() {
            200 => Ok(text.parse()?),
            404 => Err(ONLY_LOCAL.into()),
            _ => Err(format!("the server refused: {text}").into()),
        }
    }
}
