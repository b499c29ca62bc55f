//! Counting. A model reads tokens and not letters, so it can only estimate a text's length.

use miniagent::{Result, Tool, Value, json, tool::text_arg};
use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

/// Far more than a model can write in one reply.
const MAX_BYTES: usize = 1_000_000;

pub struct TextStats;

impl Tool for TextStats {
    fn spec(&self) -> Value {
        json!({
            "name": "text_stats",
            "description": "Count characters, words and lines. A Chinese character is one word.",
            "parameters": {
                "type": "object",
                "properties": {
                    "text": {"type": "string", "description": "The text itself, not a file name"}
                },
                "required": ["text"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let text = text_arg(args, "text")?;
        if text.len() > MAX_BYTES {
            return Err(format!("the text is over {MAX_BYTES} bytes. Count it in parts").into());
        }

        // `len` counts bytes, and 茶 is three. A grapheme is what a reader calls one character.
        let characters = text.graphemes(true).count();

        // `\p{Han}` is the pattern for any one Chinese character.
        let chinese = Regex::new(r"\p{Han}")?.find_iter(&text).count();

        // Chinese has no spaces to split at. Unicode's rules take each character as a word.
        let words = text.unicode_words().count();
        let lines = text.lines().count();

        Ok(format!("characters: {characters} ({chinese} Chinese), words: {words}, lines: {lines}"))
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
