//! Search services that are made for programs: Tavily, which takes a key, and SearXNG, which you
//! run yourself. Their replies have the same shape, so one tool serves both.

use crate::limit::Limit;
use flate2::read::GzDecoder;
use miniagent::tool::number_arg;
use miniagent::{Config, Result, Tool, Value, executor::clip, json};
use miniagent::{model::http::http_client, tool::text_arg};
use std::io::Read;
use ureq::{Body, http::Response};

/// Tavily's limit, and far more than a search needs.
const MAX_QUERY_CHARACTERS: usize = 400;
const MAX_REPLY_BYTES: u64 = 10_000_000;

/// There is no `Debug`, so the key cannot be printed by accident.
#[derive(Clone)]
pub struct WebSearch {
    service: Service,
    url: String,
    limit: Limit,
}

#[derive(Clone)]
enum Service {
    Tavily { key: String },
    Searxng,
}

impl Tool for WebSearch {
    fn spec(&self) -> Value {
        json!({"name": self.name(), "description": "Search the web for titles, URLs and snippets.",
            "parameters": {"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string"},
                "max_results": {"type": "integer", "description": "1 to 10; 5 by default"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let query = text_arg(args, "query")?;
        if query.trim().is_empty() || query.chars().count() > MAX_QUERY_CHARACTERS {
            let limit = format!("at most {MAX_QUERY_CHARACTERS} characters");
            return Err(format!("give a `query` of a few words, and {limit}").into());
        }
        let count = number_arg(args, "max_results")?.unwrap_or(5).clamp(1, 10);

        let tool = self.clone();
        self.limit.run(move || results(&tool.ask(&query, count)?, count))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// One tool for TAVILY_API_KEY and one for SEARXNG_URL, for whichever are set.
pub fn services(config: &Config, limit: &Limit) -> Result<Vec<WebSearch>> {
    let mut tools = Vec::new();
    let mut add = |service: Service, base: String| {
        let url = format!("{}/search", base.trim_end_matches('/').trim_end_matches("/search"));
        tools.push(WebSearch { service, url, limit: limit.clone() });
    };
    if let Some(key) = config.get("TAVILY_API_KEY") {
        let url = config.url("TAVILY_URL", "https://api.tavily.com")?;
        add(Service::Tavily { key: key.to_string() }, url);
    }
    if config.get("SEARXNG_URL").is_some() {
        add(Service::Searxng, config.url("SEARXNG_URL", "")?);
    }
    Ok(tools)
}

impl WebSearch {
    fn name(&self) -> &'static str {
        match self.service {
            Service::Tavily { .. } => "tavily_search",
            Service::Searxng => "searxng_search",
        }
    }

    fn ask(&self, query: &str, count: usize) -> Result<Value> {
        let http = http_client(&self.url, self.limit.time.as_secs() as u32);
        let sent = match &self.service {
            Service::Tavily { key } => {
                let request = http.post(&self.url).header("Authorization", format!("Bearer {key}"));
                let body = json!({"query": query, "max_results": count});
                request.content_type("application/json").send(body.to_string())
            }
            // SearXNG's limiter refuses a request that lacks any of these three headers.
            Service::Searxng => http
                .get(&self.url)
                .header("Accept", "application/json, text/html")
                .header("Accept-Encoding", "gzip")
                .header("Accept-Language", "*")
                .query("q", query)
                .query("format", "json")
                .call(),
        };
        let response =
            sent.map_err(|error| format!("search is unreachable: {error}. Tell the user"))?;

        let status = response.status().as_u16();
        let body = read_body(response)?;
        let reply: Value = serde_json::from_str(&body).unwrap_or_default();
        if status == 200 && reply["results"].is_array() {
            return Ok(reply);
        }

        let mut message = reply["detail"]["error"].as_str().unwrap_or(&body).to_string();
        if let Service::Tavily { key } = &self.service {
            message = message.replace(key, "[key]");
        }
        let message = clip(message.trim(), 300);
        Err(format!("search failed (status {status}). {}. {message}", self.advice(status)).into())
    }

    fn advice(&self, status: u16) -> &'static str {
        match (&self.service, status) {
            (_, 400 | 422) => "Try a shorter or simpler `query`",
            (_, 500..) => "The service has a problem, so try again later",
            (Service::Tavily { .. }, 429) => "There were too many searches, so try again later",
            (Service::Tavily { .. }, 401 | 403 | 432 | 433) => {
                "Tell the user to check TAVILY_API_KEY and its plan"
            }
            (Service::Tavily { .. }, _) => "Tell the user to check TAVILY_URL",
            (Service::Searxng, 403) => {
                "Tell the user to add json to search.formats in SearXNG's settings.yml"
            }
            (Service::Searxng, 429) => {
                "Tell the user to add this computer to pass_ip in SearXNG's limiter.toml"
            }
            (Service::Searxng, _) => "Tell the user to check SEARXNG_URL",
        }
    }
}

/// ureq's own gzip feature would change every request of the program, so we unpack here.
fn read_body(response: Response<Body>) -> Result<String> {
    let is_gzip = response.headers().get("content-encoding").is_some_and(|value| value == "gzip");
    let mut reader: Box<dyn Read> = Box::new(response.into_body().into_reader());
    if is_gzip {
        reader = Box::new(GzDecoder::new(reader));
    }
    let body = std::io::read_to_string(reader.take(MAX_REPLY_BYTES));
    Ok(body.map_err(|error| format!("the search's reply is unreadable: {error}. Try again"))?)
}

fn results(reply: &Value, count: usize) -> Result<String> {
    let mut found = Vec::new();
    for result in reply["results"].as_array().into_iter().flatten().take(count) {
        let part = |name: &str| result[name].as_str().unwrap_or_default().trim();
        let title = clip(part("title"), 200);
        let snippet = clip(part("content"), 500);
        found.push(format!("{title}\n{}\n{snippet}", part("url")));
    }
    if !found.is_empty() {
        return Ok(found.join("\n\n"));
    }

    // SearXNG asks other engines. If they refused, "no results" would be untrue.
    match &reply["unresponsive_engines"] {
        engines if engines[0].is_null() => Ok("No results.".to_string()),
        engines => Err(format!("these search engines failed: {engines}. Try again later").into()),
    }
}
