use crate::{Web, assert_error};
use flate2::{Compression, write::GzEncoder};
use lesson_kit::{Response, Scripted, Server, offline_config, tempdir};
use miniagent::{Value, config::standard_agent, json};
use std::io::Write;

const KEY: &str = "tvly-not-a-real-key";

fn search(tool: &str, site: &Server, args: Value) -> String {
    let url = site.url.as_str();
    // The user chose this address, so it needs no place in WEB_ALLOW.
    let settings =
        [("TAVILY_API_KEY", KEY), ("TAVILY_URL", url), ("SEARXNG_URL", url), ("WEB_ALLOW", "")];
    Web::new(site, &settings).call(tool, args)
}

fn answering(status: u16, body: Value) -> Server {
    Server::start(move |_| Response::json(status, &body))
}

fn two_results() -> Server {
    let first = json!({"title": "Sencha", "url": "https://tea.test/1", "content": "Green"});
    answering(200, json!({"results": [first, {"title": "Assam", "url": "https://tea.test/2"}]}))
}

#[test]
fn tavily_gets_the_key_in_a_header_and_the_query_as_json() {
    let site = two_results();
    let found = search("tavily_search", &site, json!({"query": "\"绿茶\""}));
    assert_eq!(found, "Sencha\nhttps://tea.test/1\nGreen\n\nAssam\nhttps://tea.test/2\n");
    let request = &site.received()[0];
    assert_eq!((request.method.as_str(), request.path.as_str()), ("POST", "/search"));
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(request.json(), json!({"query": "\"绿茶\"", "max_results": 5}));
}

#[test]
fn searxng_gets_the_query_as_one_value_and_no_key() {
    let site = two_results();
    let found = search("searxng_search", &site, json!({"query": "a&b=茶#", "max_results": "1"}));
    assert_eq!(found, "Sencha\nhttps://tea.test/1\nGreen");
    assert_eq!(site.received()[0].path, "/search?q=a%26b%3D%E8%8C%B6%23&format=json");
    assert!(!site.received()[0].headers.contains_key("authorization"));
}

#[test]
fn a_failure_is_never_reported_as_no_results() {
    let ask = |tool, status, body| search(tool, &answering(status, body), json!({"query": "tea"}));
    let bad_key = ask("tavily_search", 401, json!({"detail": {"error": format!("Bad {KEY}")}}));
    assert_error(&bad_key, "TAVILY_API_KEY and its plan. Bad [key]");
    assert_error(&ask("searxng_search", 403, json!("Forbidden")), "search.formats");
    assert_error(&ask("searxng_search", 200, json!("<html>")), "SEARXNG_URL");
    let blocked = json!({"results": [], "unresponsive_engines": [["one", "CAPTCHA"]]});
    assert_error(&ask("searxng_search", 200, blocked), "CAPTCHA");
    let nothing = json!({"results": [], "unresponsive_engines": []});
    assert_eq!(ask("searxng_search", 200, nothing), "No results.");
}

#[test]
fn only_a_refused_key_is_blamed_on_the_key() {
    for (status, advice) in [(400, "shorter"), (429, "later"), (502, "later"), (404, "TAVILY_URL")]
    {
        let seen = search("tavily_search", &answering(status, json!({})), json!({"query": "tea"}));
        assert_error(&seen, advice);
        assert!(!seen.contains("TAVILY_API_KEY"), "{seen}");
    }
}

#[test]
fn a_query_is_limited_in_characters_before_it_is_sent() {
    let site = two_results();
    let ask = |length| search("tavily_search", &site, json!({"query": "茶".repeat(length)}));
    assert_error(&ask(401), "at most 400 characters");
    assert!(site.received().is_empty());
    assert!(ask(400).starts_with("Sencha"));
}

#[test]
fn searxng_gets_the_headers_that_its_limiter_wants_and_may_answer_in_gzip() {
    let site = Server::start(|request| {
        let has = |name: &str, part| request.headers.get(name).is_some_and(|v| v.contains(part));
        if !(has("accept-encoding", "gzip")
            && has("accept", "text/html")
            && has("accept-language", ""))
        {
            return Response::new(429, "Too Many Requests");
        }
        let mut packer = GzEncoder::new(Vec::new(), Compression::default());
        write!(packer, "{}", json!({"results": [{"title": "绿茶", "url": "u"}]})).unwrap();
        Response::new(200, packer.finish().unwrap()).header("Content-Encoding", "gzip")
    });
    assert_eq!(search("searxng_search", &site, json!({"query": "tea"})), "绿茶\nu\n");
}

#[test]
fn an_empty_query_is_not_sent() {
    let site = two_results();
    assert_error(&search("tavily_search", &site, json!({"query": " "})), "`query`");
    assert!(site.received().is_empty());
}

#[test]
fn the_cores_search_stays_until_a_dependable_one_is_set() {
    let folder = tempdir().unwrap();
    let mut config = offline_config(folder.path());
    for (address, wanted) in [(String::new(), "web_search"), (two_results().url, "searxng_search")]
    {
        config.set("SEARXNG_URL", &address);
        let mut tools = standard_agent(&config, Scripted::new([])).unwrap().tools;
        lesson_web::add_tools(&mut tools, &config, &Default::default()).unwrap();
        let searches = tools.by_name.keys().filter(|name| name.contains("search"));
        assert_eq!(searches.collect::<Vec<_>>(), [wanted]);
    }
}
