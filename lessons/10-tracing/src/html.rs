//! A trace as one web page. It holds whatever a file or a web site told the agent, so every traced
//! word goes through `escape`, and the page also forbids itself scripts and downloads.

use crate::rows::{Row, shorten};
use html_escape::encode_text as escape;

/// The head and the styles. `<details>` folds and CSS changes the colours, with no script.
const TOP: &str = include_str!("top.html");

pub fn page(caption: &str, rows: &[Row]) -> String {
    let last_ms = rows.iter().map(|row| row.end_ms).max().unwrap_or(0);
    let most_tokens = rows.iter().map(tokens).max().unwrap_or(0);
    let mut html = format!("{TOP}<p>{}</p>\n", escape(caption));
    html += &format!(
        "<div class='row head'><span></span><span>Click a row to unfold it</span>\
         <span>Timeline, 0 to {last_ms} ms</span><span>Tokens in + out</span></div>\n"
    );
    for row in rows {
        html += &format!(
            "<details class='{}{}'><summary class='row'><b>{}</b><span class='what'>{}</span>\
             <span>{}</span><span>{}</span></summary>\n{}</details>\n",
            row.kind,
            if row.failed { " failed" } else { "" },
            escape(&row.label),
            escape(&shorten(&row.summary, 300)),
            time_bar(row, last_ms),
            token_bar(row, most_tokens),
            panels(row),
        );
    }
    html + "</body>\n</html>\n"
}

fn panels(row: &Row) -> String {
    let mut html = String::new();
    for (title, text) in &row.panels {
        // The list of tools is long, and the same in every request.
        let open = if title.starts_with("Tools") { "" } else { " open" };
        let (title, text) = (escape(title), escape(text));
        html += &format!("<details{open}><summary>{title}</summary><pre>{text}</pre></details>\n");
    }
    html
}

fn time_bar(row: &Row, last_ms: u64) -> String {
    let left = percent(row.start_ms, last_ms);
    let width = percent(row.end_ms.saturating_sub(row.start_ms), last_ms);
    let took = row.ms.map(|ms| format!("{ms} ms")).unwrap_or_default();
    format!("<span class='bar'><i style='margin-left:{left}%;width:{width}%'></i></span>{took}")
}

fn token_bar(row: &Row, most: u64) -> String {
    let Some(usage) = row.usage else {
        return if row.kind == "model" { "not reported".into() } else { String::new() };
    };
    let (sent, written) = (usage.prompt_tokens, usage.completion_tokens);
    format!(
        "<span class='bar'><i style='width:{}%'></i><i class='out' style='width:{}%'></i></span>\
         {sent} + {written}",
        percent(sent, most),
        percent(written, most),
    )
}

fn tokens(row: &Row) -> u64 {
    row.usage.map_or(0, |usage| usage.prompt_tokens.saturating_add(usage.completion_tokens))
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}", part as f64 * 100.0 / whole.max(1) as f64)
}
