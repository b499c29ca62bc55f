//! Every request here goes to our own loopback server. Only the headers name other places.

use crate::client::{Api, refusal_of};
use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{offline_config, tempdir};
use miniagent::json;

const TOKEN: &str = "a-token-for-this-test";
const CHAT: &str = "GET /chat/stream?session_id=a&message=Echo+hi";

#[test]
fn a_foreign_host_origin_or_site_is_refused_on_every_route() {
    let api = Api::stand_in();
    for header in [
        ("host", "tea.example"),
        ("host", "localhost.tea.example:8000"),
        ("host", "192.0.2.1"),
        ("origin", "http://tea.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        for route in [CHAT, "POST /sessions", "OPTIONS /chat", "GET /", "GET /nothing"] {
            assert_eq!(refusal_of(api.send(route, &[header], b"")), "403 FORBIDDEN", "{header:?}");
        }
    }
    let image = [("sec-fetch-site", "same-origin"), ("sec-fetch-dest", "image")];
    assert_eq!(refusal_of(api.send(CHAT, &image, b"")), "403 FORBIDDEN");
    assert_eq!(api.get("/sessions")["sessions"], json!([]));

    for header in [("host", "LocalHost:80"), ("host", "[::1]:8000"), ("origin", &api.url)] {
        assert_eq!(api.send("GET /health", &[header], b"").status(), 200, "{header:?}");
    }
}

#[test]
fn a_listed_origin_gets_cors_headers_however_it_was_typed() {
    let origins = ("CORS_ALLOWED_ORIGINS", "http://localhost:5173/, HTTPS://Tea.Example:443");
    let api = Api::start(ModelSource::StandIn, &[origins]);
    for origin in ["http://localhost:5173", "https://tea.example"] {
        for route in ["OPTIONS /chat", "GET /sessions"] {
            let response =
                api.send(route, &[("origin", origin), ("sec-fetch-site", "cross-site")], b"");
            assert_eq!(response.status(), 200);
            assert_eq!(response.headers()["access-control-allow-origin"], origin);
        }
    }
    assert_eq!(api.send("GET /health", &[("host", "tea.example")], b"").status(), 200);
    let other = api.send("GET /health", &[("origin", "http://tea.example")], b"");
    assert!(other.status() == 403 && !other.headers().contains_key("access-control-allow-origin"));
}

#[test]
fn a_token_comes_as_a_header_or_is_traded_for_a_cookie() {
    let api = Api::start(ModelSource::StandIn, &[("API_TOKEN", TOKEN)]);
    for route in ["GET /health", "GET /", "GET /?token=wrong", CHAT] {
        let wrong = [("authorization", "Bearer a-token"), ("cookie", "miniagent_token=")];
        assert_eq!(refusal_of(api.send_bare(route, &wrong, b"")), "401 TOKEN_REQUIRED");
    }
    let bearer = format!("Bearer {TOKEN}");
    assert_eq!(api.send_bare("GET /", &[("authorization", &bearer)], b"").status(), 200);

    let traded = api.send_bare(&format!("GET /?token={TOKEN}"), &[], b"");
    assert_eq!(traded.headers()["location"], "/");
    let (cookie, rules) = traded.headers()["set-cookie"].to_str().unwrap().split_once(';').unwrap();
    assert!(rules.contains("HttpOnly") && rules.contains("SameSite=Strict"));
    assert_eq!(api.send_bare("GET /", &[("cookie", &format!("a=b; {cookie}"))], b"").status(), 200);
}

#[test]
fn with_no_settings_a_random_token_is_needed_on_loopback_too() {
    let (api, other) = (Api::stand_in(), Api::stand_in());
    let wrong = format!("Bearer {}", other.token);
    for route in [CHAT, "GET /sessions", "POST /sessions/a/approvals/x", "GET /watch"] {
        assert_eq!(refusal_of(api.send_bare(route, &[], b"")), "401 TOKEN_REQUIRED");
        assert_eq!(api.send_bare(route, &[("authorization", &wrong)], b"").status(), 401);
    }
    assert_eq!(api.get("/sessions")["sessions"], json!([]));
}

#[test]
fn the_random_token_is_private_and_outlasts_a_restart() {
    let data = tempdir().unwrap();
    let mut options = Options::new(data.path());
    options.port = 0;
    options.log = |_, _| {};
    let bind = || Server::bind(&offline_config(data.path()), ModelSource::StandIn, &options);
    let token = bind().unwrap().token().to_string();
    assert!(bind().unwrap().link().ends_with(&format!("/?token={token}")));

    let file = data.path().join(".token");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777, 0o600);
    std::fs::write(&file, "").unwrap();
    assert!(bind().err().unwrap().to_string().contains(".token needs 16 or more"));
}

#[test]
fn unsafe_or_broken_settings_are_refused_at_the_start() {
    let data = tempdir().unwrap();
    for (name, value, advice) in [
        ("API_TOKEN", "short", "16 or more"),
        ("CORS_ALLOWED_ORIGINS", "*", "whole origins"),
        ("CORS_ALLOWED_ORIGINS", "localhost:5173", "whole origins"),
        ("MAX_STEPS", "many", "MAX_STEPS"),
    ] {
        let mut config = offline_config(data.path());
        config.set(name, value);
        let mut options = Options::new(data.path());
        options.port = 0;
        let error = Server::bind(&config, ModelSource::StandIn, &options).err().unwrap();
        assert!(error.to_string().contains(advice), "{error}");
    }
    let flags = |flag: &str| (flag == "--port").then_some("80000");
    assert!(Options::from_flags(flags, data.path()).unwrap_err().to_string().contains("--port"));
}

#[test]
fn a_person_gets_a_sign_in_page_and_a_cookie_for_that_port_alone() {
    let api = Api::start(ModelSource::StandIn, &[("API_TOKEN", TOKEN)]);
    let form = [("accept", "text/html"), ("content-type", "application/x-www-form-urlencoded")];
    for (route, body, is_wrong) in [("GET /", "", false), ("POST /", "token=wrong", true)] {
        let mut page = api.send_bare(route, &form, body.as_bytes());
        let html = page.body_mut().read_to_string().unwrap();
        assert!(page.status() == 401 && html.contains("<form"), "{html}");
        assert_eq!(html.contains("token is wrong"), is_wrong);
    }

    let signed_in = api.send_bare("POST /", &form, format!("token=+{TOKEN}+").as_bytes());
    let cookie = signed_in.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap();
    assert_eq!(api.send_bare("GET /health", &[("cookie", cookie)], b"").status(), 200);
    let elsewhere = [("cookie", cookie), ("host", "localhost:1")];
    assert_eq!(api.send_bare("GET /health", &elsewhere, b"").status(), 401);
}
