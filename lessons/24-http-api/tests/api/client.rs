//! A real server on a free loopback port, and a client for it.

use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{TempDir, offline_config, tempdir};
use miniagent::{Model, Value, json, model::http::http_client};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;
use ureq::{Body, http::Request, http::Response};

pub struct Api {
    pub url: String,
    pub token: String,
    pub data: TempDir,
}

impl Api {
    pub fn start(model: ModelSource, settings: &[(&str, &str)]) -> Api {
        Api::start_in(None, model, settings)
    }

    /// `workspace` is the folder of `--workspace`.
    pub fn start_in(
        workspace: Option<&Path>,
        model: ModelSource,
        settings: &[(&str, &str)],
    ) -> Api {
        Api::serve(tempdir().unwrap(), workspace, model, settings)
    }

    /// On a data folder that exists already.
    pub fn serve(
        data: TempDir,
        workspace: Option<&Path>,
        model: ModelSource,
        settings: &[(&str, &str)],
    ) -> Api {
        let mut config = offline_config(data.path());
        settings.iter().for_each(|(name, value)| config.set(name, value));
        let mut options = Options::new(data.path());
        options.port = 0;
        options.workspace = workspace.map(Path::to_path_buf);
        options.log = |_, _| {};
        let server = Server::bind(&config, model, &options).unwrap();
        let (url, token) = (server.url(), server.token().to_string());
        let more = axum::Router::new().route("/", axum::routing::get(async || "the page"));
        std::thread::spawn(move || server.serve(more));
        Api { url, token, data }
    }

    pub fn stand_in() -> Api {
        Api::start(ModelSource::StandIn, &[])
    }

    pub fn with(model: Arc<dyn Model>) -> Api {
        Api::start(ModelSource::Given(model), &[])
    }

    /// `route` is a method and a path, as in `GET /health`.
    pub fn send(&self, route: &str, headers: &[(&str, &str)], body: &[u8]) -> Response<Body> {
        let bearer = format!("Bearer {}", self.token);
        self.send_bare(route, &[headers, &[("authorization", &bearer)]].concat(), body)
    }

    /// With no token, unless `headers` has one.
    pub fn send_bare(&self, route: &str, headers: &[(&str, &str)], body: &[u8]) -> Response<Body> {
        let (method, path) = route.split_once(' ').unwrap();
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let client = http_client(&self.url, 120);
        match body {
            [] => client.run(request.body(()).unwrap()).unwrap(),
            _ => client.run(request.body(body).unwrap()).unwrap(),
        }
    }

    pub fn call(&self, route: &str, body: Value) -> Value {
        json_of(self.send_json(route, body))
    }

    pub fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}"), Value::Null)
    }

    /// The status and the code of a request that should fail: `404 SESSION_NOT_FOUND`.
    pub fn refusal(&self, route: &str, body: Value) -> String {
        refusal_of(self.send_json(route, body))
    }

    pub fn chat(&self, session: &str, message: &str) -> Value {
        self.call("POST /chat", json!({"session_id": session, "message": message}))
    }

    pub fn stream(&self, session: &str, message: &str) -> Events {
        let body = json!({"session_id": session, "message": message});
        Events::of(self.send_json("POST /chat/stream", body))
    }

    pub fn listen(&self, path: &str) -> Events {
        Events::of(self.send(&format!("GET {path}"), &[], b""))
    }

    fn send_json(&self, route: &str, body: Value) -> Response<Body> {
        match body {
            Value::Null => self.send(route, &[], b""),
            _ => self.send(
                route,
                &[("content-type", "application/json")],
                body.to_string().as_bytes(),
            ),
        }
    }
}

pub fn json_of(mut response: Response<Body>) -> Value {
    serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap()
}

pub fn refusal_of(response: Response<Body>) -> String {
    let (status, body) = (response.status().as_u16(), json_of(response));
    assert!(body["error"]["request_id"].is_string() && body["error"]["message"] != "", "{body}");
    format!("{status} {}", body["error"]["code"].as_str().unwrap())
}

#[derive(Debug, Default, PartialEq)]
pub struct Event {
    pub name: String,
    pub id: String,
    /// For a delta, its text.
    pub data: Value,
}

/// Reads server-sent events as a browser does.
pub struct Events(Box<dyn BufRead + Send>);

impl Events {
    pub fn of(response: Response<Body>) -> Events {
        assert_eq!(response.headers()["content-type"], "text/event-stream");
        Events(Box::new(BufReader::new(response.into_body().into_reader())))
    }

    /// The data of the next event with this name.
    pub fn until(&mut self, name: &str) -> Value {
        self.find(|event| event.name == name).unwrap_or_else(|| panic!("no {name} came")).data
    }
}

impl Iterator for Events {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        let (mut event, mut data) = (Event::default(), Vec::new());
        for line in (&mut self.0).lines().map(Result::unwrap) {
            let (field, value) = line.split_once(':').unwrap_or_default();
            let value = value.strip_prefix(' ').unwrap_or(value).to_string();
            match field {
                "event" => event.name = value,
                "id" => event.id = value,
                "data" => data.push(value),
                _ if line.is_empty() && !data.is_empty() => {
                    event.data = match event.name.as_str() {
                        "delta" => json!(data.join("\n")),
                        _ => serde_json::from_str(&data.join("\n")).unwrap(),
                    };
                    return Some(event);
                }
                _ => {}
            }
        }
        None
    }
}

pub fn text_of(events: &[Event]) -> String {
    events.iter().filter_map(|event| event.data.as_str()).collect()
}
