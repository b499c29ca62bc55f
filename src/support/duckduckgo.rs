//! Reading DuckDuckGo's HTML page. A pattern is enough for one known page.
//! Anything more would need an HTML parser.

use crate::Result;
use crate::support::http::http_client;
use regex::Regex;

/// One result: its link, its title and perhaps a snippet.
const RESULT: &str = r#"(?sx) result__a" [^>]* href="(?<url>[^"]*)" [^>]*> (?<title>.*?) </a>
    (?: .* result__snippet" [^>]*> (?<snippet>.*?) </a> )?"#;

/// The top five results that are not adverts.
pub fn search(url: &str, query: &str) -> Result<Vec<String>> {
    let page = fetch(url, query)?;
    let pattern = Regex::new(RESULT)?;
    let tag = Regex::new("<[^>]*>")?;
    let plain = |html: &str| without_entities(&tag.replace_all(html.trim(), ""));

    let mut results = Vec::new();
    for block in page.split("class=\"result ") {
        if let Some(found) = pattern.captures(block)
            && !block.contains("result--ad")
        {
            let link = real_url(&plain(&found["url"]));
            let snippet = found.name("snippet").map_or("", |html| html.as_str());
            results.push([plain(&found["title"]), link, plain(snippet)].join("\n"));
        }
    }
    results.truncate(5);
    Ok(results)
}

fn fetch(url: &str, query: &str) -> Result<String> {
    let advice = "If the answer may be in a file, read the file. If not, tell the user";
    let request = http_client(url, 20).post(url).header("User-Agent", "Mozilla/5.0");
    let sent = request.send_form([("q", query)]);
    let mut response = sent.map_err(|error| format!("search is unreachable: {error}. {advice}"))?;
    let status = response.status();
    let page = response.body_mut().read_to_string()?;

    // If we called this "no results", the model would report that nothing exists.
    if status != 200 || page.contains("id=\"challenge-form\"") || !page.contains("result") {
        return Err(format!("search is blocked (status {status}). {advice}").into());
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
    let encoded = query.split('&').next().unwrap_or_default();

    // Each `%` is followed by one byte in hexadecimal. A character may take several.
    let mut pieces = encoded.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let (hex, rest) = piece.split_at_checked(2).unwrap_or_default();
        bytes.extend(u8::from_str_radix(hex, 16));
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
