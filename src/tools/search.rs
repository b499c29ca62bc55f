//! Web search, through DuckDuckGo's page. It needs no key, but the site blocks
//! some programs. Lesson 20 has a search that you can depend on.

use crate::support::duckduckgo;
use crate::tool::text_arg;
use crate::{Result, Tool, Value, json};

/// Holds the address of the search page. The field has no name, so it is `self.0`.
pub struct Search(pub String);

impl Tool for Search {
    fn spec(&self) -> Value {
        json!({
            "name": "search",
            "description": "Search the internet for news and public facts.",
            "parameters": {
                "type": "object",
                "properties": {"query": {"type": "string"}},
                "required": ["query"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let query = text_arg(args, "query")?;

        // Each result is three lines: a title, an address and a short excerpt.
        let results = duckduckgo::search(&self.0, &query)?;

        // An empty text would leave the model to guess what happened.
        if results.is_empty() {
            return Ok("No results.".to_string());
        }
        Ok(results.join("\n\n"))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
