//! Web search, through DuckDuckGo's page. It needs no key, but the site blocks
//! some programs. Lesson 20 has a search that you can depend on.

use crate::{Result, Tool, Value, json, model::http::http_client, tool::text_arg};
use regex::Regex;

/// One result: its link, its title and perhaps a snippet. A pattern is enough for
/// one known page. Anything more would need an HTML parser.
const RESULT: &str = r#"(?sx) result__a" [^>]* href="(?<url>[^"]*)" [^>]*> (?<title>.*?) </a>
    (?: .* result__snippet" [^>]*> (?<snippet>.*?) </a> )?"#;

/// Small models search the web for what is in the user's files.
const ADVICE: &str = "If the answer may be in a file, read the file. If not, tell the user";

/// Holds the address of the search page. The field has no name, so it is `self.0`.
pub struct Search(pub String);

impl Tool for Search {
    /// The name is not plain `search`, because DashScope refuses that.
    fn spec(&self) -> Value {
        json!({
            "name": "web_search",
            "description": "Search the internet for news and public facts.",
            "parameters": {
                "type": "object",
                "properties": {"query": {"type": "string"}},
                "required": ["query"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let page = fetch(&self.0, &text_arg(args, "query")?)?;
        let pattern = Regex::new(RESULT)?;
        let tag = Regex::new("<[^>]*>")?;

        // From HTML to text: remove tags such as `<b>`, and turn `&amp;` back into `&`.
        let plain = |html: &str| without_entities(&tag.replace_all(html.trim(), ""));

        // Each result becomes three lines: a title, an address and a short excerpt.
        let mut results = Vec::new();
        for block in page.split("class=\"result ").filter(|block| !block.contains("result--ad")) {
            let Some(found) = pattern.captures(block) else { continue };
            let link = real_url(&plain(&found["url"]));
            let snippet = found.name("snippet").map_or("", |html| html.as_str());
            results.push([plain(&found["title"]), link, plain(snippet)].join("\n"));
        }
        // Every result takes room in the model's context.
        results.truncate(5);

        // An empty text would leave the model to guess what happened.
        Ok(if results.is_empty() { "No results.".to_string() } else { results.join("\n\n") })
    }

    /// A search changes nothing on this computer. But the query does go to the site.
    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

/// The page of results, as HTML.
fn fetch(url: &str, query: &str) -> Result<String> {
    // The site answers only what looks like a browser. We wait 20 seconds at most.
    let request = http_client(url, 20).post(url).header("User-Agent", "Mozilla/5.0");
    let sent = request.send_form([("q", query)]);
    let mut response = sent.map_err(|why| format!("the site is unreachable: {why}. {ADVICE}"))?;
    let status = response.status();
    let page = response.body_mut().read_to_string()?;

    // If we called this "no results", the model would report that nothing exists.
    if status != 200 || page.contains("id=\"challenge-form\"") || !page.contains("result") {
        return Err(format!("the site has blocked us (status {status}). {ADVICE}").into());
    }
    Ok(page)
}

/// Only the entities that this page uses. `&amp;` is last, so nothing is undone twice.
fn without_entities(text: &str) -> String {
    let text = text.replace("&#x27;", "'").replace("&#39;", "'").replace("&quot;", "\"");
    let text = text.replace("&nbsp;", " ").replace("&#92;", "\\");
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
}

/// A link may be wrapped as `//duckduckgo.com/l/?uddg=https%3A%2F%2F…&rut=…`.
fn real_url(link: &str) -> String {
    let Some((_, query)) = link.split_once("/l/?uddg=") else { return link.to_string() };

    // Each `%` is followed by one byte in hexadecimal. A character may take several.
    let mut pieces = query.split('&').next().unwrap_or_default().split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (hex, rest) = piece.split_at_checked(2).unwrap_or_default();
        bytes.extend(u8::from_str_radix(hex, 16));
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
