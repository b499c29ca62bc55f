use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{TempDir, offline_config, tempdir};
use miniagent::{Value, json};
use std::{fs, thread};
use ureq::{Agent, Body, http::Response};

struct Site {
    url: String,
    bearer: String,
    client: Agent,
    _data: TempDir,
}

impl Site {
    fn start() -> Site {
        let data = tempdir().unwrap();
        let mut options = Options::new(data.path());
        options.port = 0;
        options.log = |_, _| {};
        let config = offline_config(&data.path().join("workspace"));
        let server = Server::bind(&config, ModelSource::StandIn, &options).unwrap();
        let (url, bearer) = (server.url(), format!("Bearer {}", server.token()));
        thread::spawn(move || server.serve(lesson_web_page::routes()).unwrap());
        let client = Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        Site { url, bearer, client, _data: data }
    }

    fn get(&self, path: &str) -> Response<Body> {
        let request = self.client.get(format!("{}{path}", self.url));
        request.header("Authorization", &self.bearer).call().unwrap()
    }

    fn render(&self, origin: &str, body: Value) -> Value {
        let request = self.client.post(format!("{}/render", self.url)).header("Origin", origin);
        let request = request.header("Authorization", &self.bearer);
        let mut response = request.content_type("application/json").send(body.to_string()).unwrap();
        serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap()
    }
}

#[test]
fn the_page_comes_with_a_policy_that_allows_nothing_inline_or_remote() {
    let response = Site::start().get("/");
    let policy = response.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none';"), "{policy}");
    assert!(["unsafe", "http", "*"].iter().all(|word| !policy.contains(word)), "{policy}");
}

#[test]
fn every_script_and_style_is_served_and_nothing_else() {
    let site = Site::start();
    for (folder, content_type) in [("js", "text/javascript"), ("css", "text/css")] {
        let files = lesson_kit::root().join("lessons/25-web-page/page").join(folder);
        for file in fs::read_dir(files).unwrap().flatten() {
            let path = format!("/page/{folder}/{}", file.file_name().display());
            let response = site.get(&path);
            assert_eq!(response.status(), 200, "{path}");
            assert_eq!(response.body().mime_type(), Some(content_type));
        }
    }
    assert_eq!(site.get("/page/..%2FCargo.toml").status(), 404);
}

#[test]
fn a_batch_is_rendered_in_order() {
    let site = Site::start();
    let items = json!([{"text": "*a*"}, {"text": "*a*", "language": "none"}]);
    let reply = site.render(&site.url, json!({"items": items}));
    assert_eq!(reply["html"][0], "<p><em>a</em></p>\n");
    assert!(reply["html"][1].as_str().unwrap().contains("<pre>*a*</pre>"));
}

#[test]
fn rendering_has_the_guard_and_the_errors_of_the_api() {
    let site = Site::start();
    let foreign = site.render("https://spy.example", json!({"items": []}));
    assert_eq!(foreign["error"]["code"], "FORBIDDEN");
    assert_eq!(site.render(&site.url, json!({"items": 1}))["error"]["code"], "REQUEST_INVALID");
}
