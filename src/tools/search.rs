//! Web search, read from DuckDuckGo's HTML page. It needs no key, and it is best effort: the site
//! turns some programs away. Lesson 20 has search that you can depend on.

use crate::{Result, Tool, Value, json, model::client::http_client, tool::text_arg};

/// One result: its link, its title and perhaps a snippet. A pattern will do for one known page;
/// anything more needs an HTML parser.
const RESULT: &str = r#"(?sx) result__a" [^>]* href="(?<url>[^"]*)" [^>]*> (?<title>.*?) </a>
    (?: .* result__snippet" [^>]*> (?<snippet>.*?) </a> )?"#;

/// Holds the address of the search page.
pub struct Search(pub String);

impl Tool for Search {
    fn spec(&self) -> Value {
        json!({"name": "search", "description": "Search the web for titles, URLs and snippets.",
            "parameters": {"type": "object", "required": ["query"], "properties": {
                "query": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        let request = http_client(&self.0, 20).post(&self.0).header("User-Agent", "Mozilla/5.0");
        let sent = request.send_form([("q", text_arg(args, "query")?)]);
        let mut response = sent.map_err(|error| format!("search is unreachable: {error}"))?;
        let (status, page) = (response.status(), response.body_mut().read_to_string()?);
        // Told "no results" when we were turned away, the model would report that nothing exists.
        if status != 200 || page.contains("id=\"challenge-form\"") || !page.contains("result") {
            return Err(format!("search is blocked (status {status}). Tell the user").into());
        }
        results(&page)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// The top five that are not adverts.
fn results(page: &str) -> Result<String> {
    let pattern = regex::Regex::new(RESULT)?;
    let blocks = page.split("class=\"result ").filter(|block| !block.contains("result--ad"));
    let mut found = Vec::new();
    for result in blocks.filter_map(|block| pattern.captures(block)).take(5) {
        let part = |name| plain(result.name(name).map_or("", |html| html.as_str()));
        found.push([part("title")?, real_url(&part("url")?), part("snippet")?].join("\n"));
    }
    Ok(if found.is_empty() { "No results.".to_string() } else { found.join("\n\n") })
}

/// Drops tags, and undoes the entities that this page uses.
fn plain(html: &str) -> Result<String> {
    let text = regex::Regex::new("<[^>]*>")?.replace_all(html.trim(), "").replace("&nbsp;", " ");
    let text = text.replace("&#x27;", "'").replace("&#39;", "'").replace("&quot;", "\"");
    Ok(text.replace("&#92;", "\\").replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
}

/// A link may be wrapped as `//duckduckgo.com/l/?uddg=https%3A%2F%2F…&rut=…`.
fn real_url(link: &str) -> String {
    let Some((_, query)) = link.split_once("/l/?uddg=") else { return link.to_string() };
    let mut pieces = query.split('&').next().unwrap_or_default().split('%');
    // Each `%` is followed by one byte in hexadecimal, and a character may take several bytes.
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for (hex, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(hex, 16).into_iter().chain(rest.bytes()));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
