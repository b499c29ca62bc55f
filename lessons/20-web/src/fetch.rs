//! `fetch_page`: one GET, with limits on where it goes, how long it takes and how much it reads.

use crate::limit::{Limit, TOO_SLOW};
use crate::{AddressRule, KnownAddresses, text, web_url};
use miniagent::tool::number_arg;
use miniagent::{Error, Result, Tool, Value, executor::clip, json, tool::text_arg};
use std::time::Instant;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use ureq::{Body, http::Response, http::Uri};
use url::Url;

/// Several times a long encyclopedia article.
const MAX_BYTES: u64 = 10_000_000;
const MAX_REDIRECTS: usize = 10;

#[derive(Clone)]
pub struct FetchPage {
    pub rule: AddressRule,
    pub limit: Limit,
    pub known: KnownAddresses,
}

impl Tool for FetchPage {
    fn spec(&self) -> Value {
        json!({"name": "fetch_page", "description": "Read the web page at a URL, as text.",
            "parameters": {"type": "object", "required": ["url"], "properties": {
                "url": {"type": "string"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let url = web_url(&text_arg(args, "url")?)?;
        let offset = number_arg(args, "offset")?.unwrap_or(0);

        let tool = self.clone();
        self.limit.run(move || tool.fetch(url, offset))
    }

    fn only_reads(&self, args: &Value) -> bool {
        self.known.has(args["url"].as_str().unwrap_or_default())
    }
}

impl FetchPage {
    /// One deadline covers every redirect, the body, and turning it into text.
    fn fetch(&self, mut url: Url, offset: usize) -> Result<String> {
        let deadline = Instant::now() + self.limit.time;
        for _ in 0..=MAX_REDIRECTS {
            let response = self.get(&url, deadline)?;
            let Some(next) = redirect(&response) else {
                let page = text::page(&read(response, &url, deadline)?, offset)?;
                return Ok(format!("Page: {}\n{page}", clip(url.as_str(), 500)));
            };
            url = web_url(url.join(&next)?.as_str())?;
        }
        Err(format!("the page redirects more than {MAX_REDIRECTS} times. Try another").into())
    }

    fn get(&self, url: &Url, deadline: Instant) -> Result<Response<Body>> {
        self.limit.stop.check()?;

        let setup = ureq::Agent::config_builder()
            .proxy(None) // a proxy would look the name up itself, where the rule cannot see it
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent("Mozilla/5.0 (miniagent)")
            .timeout_global(Some(deadline.saturating_duration_since(Instant::now())));
        let resolver = Checked(self.rule.clone());
        let http = ureq::Agent::with_parts(setup.build(), DefaultConnector::new(), resolver);
        http.get(url.as_str()).call().map_err(explain)
    }
}

/// ureq asks its resolver where to connect, so the address that is checked is the one that is used.
#[derive(Debug)]
struct Checked(AddressRule);

impl Resolver for Checked {
    fn resolve(
        &self,
        uri: &Uri,
        _config: &ureq::config::Config,
        _timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let default_port = if uri.scheme_str() == Some("http") { 80 } else { 443 };
        let port = uri.port_u16().unwrap_or(default_port);
        let found = self.0.resolve(uri.host().unwrap_or_default(), port);

        let mut addresses = self.empty(); // it has room for 16
        for address in found.map_err(ureq::Error::Other)?.into_iter().take(16) {
            addresses.push(address);
        }
        Ok(addresses)
    }
}

fn redirect(response: &Response<Body>) -> Option<String> {
    if !response.status().is_redirection() {
        return None;
    }
    let place = response.headers().get("location")?;
    Some(String::from_utf8_lossy(place.as_bytes()).into_owned())
}

fn read(response: Response<Body>, url: &Url, deadline: Instant) -> Result<String> {
    let status = response.status();
    if !status.is_success() {
        return Err(format!("the site answered {status}. Check the address or try another").into());
    }

    let body = response.into_body();
    let kind = body.mime_type().unwrap_or("text/html").trim().to_lowercase();
    let is_text = kind.starts_with("text/") || kind.ends_with("json") || kind.ends_with("xml");
    if !is_text {
        return Err(format!("that is {kind}, not a web page or text. Try another").into());
    }
    if body.content_length().is_some_and(|length| length > MAX_BYTES) {
        return Err(explain(ureq::Error::BodyExceedsLimit(MAX_BYTES)));
    }

    let label = body.charset().map(|label| label.trim_matches('"').to_string());
    let bytes = body.into_with_config().limit(MAX_BYTES + 1).read_to_vec().map_err(explain)?;
    let (mut content, note) = text::decode(&bytes, label);
    if kind.contains("html") {
        content = text::readable(&content, url, deadline)?;
    }
    Ok(note + &content)
}

fn explain(error: ureq::Error) -> Error {
    match error {
        ureq::Error::Other(refusal) => refusal,
        ureq::Error::Timeout(_) => TOO_SLOW.into(),
        ureq::Error::BodyExceedsLimit(_) => "the page is over 10 MB. Try another".into(),
        other => format!("the page could not be fetched: {other}. Try another").into(),
    }
}
