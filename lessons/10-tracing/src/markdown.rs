//! A trace as Markdown, to paste into a bug report. Traced text is always in a code block.

use crate::rows::Row;
use lesson_common::marks::fenced;

pub fn document(caption: &str, rows: &[Row]) -> String {
    let mut text = format!("# Trace\n\n{}", fenced(caption));
    for row in rows {
        text += &format!("## {}{}\n\n", row.label, if row.failed { " (failed)" } else { "" });
        text += &format!("At {} ms", row.start_ms);
        if let Some(ms) = row.ms {
            text += &format!(", took {ms} ms");
        }
        if let Some(usage) = row.usage {
            text +=
                &format!(", {} tokens in, {} out", usage.prompt_tokens, usage.completion_tokens);
        }
        text += ".\n\n";
        if row.kind == "tool" {
            text += &fenced(row.summary.lines().next().unwrap_or_default());
        }
        for (title, body) in &row.panels {
            text += &fenced(&format!("{title}\n\n{body}"));
        }
    }
    text
}
