//! Search services that are made for programs: Tavily, which takes a key, and SearXNG, which you
//! run yourself. Their replies have the same shape, so one tool serves both.

use crate::{time_limit, wait_for};
use lesson_streaming::StopFlag;
use miniagent::{Config, Result, Tool, Value, executor::clip, json};
use miniagent::{model::client::http_client, tool::text_arg};
use std::time::Duration;

/// There is no `Debug`, so the key cannot be printed by accident.
#[derive(Clone)]
pub struct WebSearch {
    service: Service,
    url: String,
    limit: Duration,
    stop: StopFlag,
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
        if query.trim().is_empty() || query.len() > 2000 {
            return Err("give a `query` of a few words, and at most 2000 bytes".into());
        }
        let count = match args["max_results"] {
            Value::Null => 5,
            _ => crate::text::whole_number(args, "max_results")?.clamp(1, 10),
        };
        let tool = self.clone();
        wait_for(&self.stop, self.limit, move || results(&tool.ask(&query, count)?, count))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

impl WebSearch {
    /// One tool for TAVILY_API_KEY and one for SEARXNG_URL, for whichever are set.
    pub fn from_config(config: &Config, stop: &StopFlag) -> Result<Vec<WebSearch>> {
        let mut services = Vec::new();
        if let Some(key) = config.get("TAVILY_API_KEY") {
            let url = config.url("TAVILY_URL", "https://api.tavily.com")?;
            services.push((Service::Tavily { key: key.to_string() }, url));
        }
        if config.get("SEARXNG_URL").is_some() {
            services.push((Service::Searxng, config.url("SEARXNG_URL", "")?));
        }
        let mut tools = Vec::new();
        for (service, base) in services {
            let url = format!("{}/search", base.trim_end_matches('/').trim_end_matches("/search"));
            tools.push(WebSearch { service, url, limit: time_limit(config)?, stop: stop.clone() });
        }
        Ok(tools)
    }

    fn name(&self) -> &'static str {
        match self.service {
            Service::Tavily { .. } => "tavily_search",
            Service::Searxng => "searxng_search",
        }
    }

    fn ask(&self, query: &str, count: usize) -> Result<Value> {
        let http = http_client(&self.url, self.limit.as_secs() as u32);
        let sent = match &self.service {
            Service::Tavily { key } => {
                let request = http.post(&self.url).header("Authorization", format!("Bearer {key}"));
                let body = json!({"query": query, "max_results": count});
                request.content_type("application/json").send(body.to_string())
            }
            Service::Searxng => {
                http.get(&self.url).query("q", query).query("format", "json").call()
            }
        };
        let mut response = sent.map_err(|error| format!("search is unreachable: {error}"))?;
        let (status, body) = (response.status().as_u16(), response.body_mut().read_to_string()?);
        let reply: Value = serde_json::from_str(&body).unwrap_or_default();
        if status == 200 && reply["results"].is_array() {
            return Ok(reply);
        }
        let words = reply["detail"]["error"].as_str().unwrap_or(&body);
        let (advice, words) = match &self.service {
            Service::Tavily { key } => {
                ("check TAVILY_API_KEY and its plan", words.replace(key, "[key]"))
            }
            Service::Searxng if status == 403 => {
                ("add json to search.formats in SearXNG's settings.yml", words.to_string())
            }
            Service::Searxng => ("check SEARXNG_URL", words.to_string()),
        };
        let words = clip(words.trim(), 300);
        Err(format!("search failed (status {status}). Tell the user to {advice}. {words}").into())
    }
}

fn results(reply: &Value, count: usize) -> Result<String> {
    let mut found = Vec::new();
    for result in reply["results"].as_array().into_iter().flatten().take(count) {
        let part = |name: &str| result[name].as_str().unwrap_or_default().trim();
        let (title, snippet) = (clip(part("title"), 200), clip(part("content"), 500));
        found.push(format!("{title}\n{}\n{snippet}", part("url")));
    }
    if !found.is_empty() {
        return Ok(found.join("\n\n"));
    }
    // SearXNG asks other engines. If they turned it away, "no results" would be untrue.
    match &reply["unresponsive_engines"] {
        engines if engines[0].is_null() => Ok("No results.".to_string()),
        engines => Err(format!("nothing was found, but these engines failed: {engines}").into()),
    }
}
