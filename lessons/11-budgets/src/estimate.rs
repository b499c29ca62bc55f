//! Guessing at tokens. Each model cuts text its own way, so only its server can really count.

use miniagent::{Message, Value};

/// A chat template puts a few tokens of its own around each message.
const PER_MESSAGE: u64 = 4;

/// Four ASCII characters to a token, and a token for every other character, which is nearer the
/// mark for Chinese.
pub fn estimate_text(text: &str) -> u64 {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    let other = text.chars().count() - ascii;
    (ascii.div_ceil(4) + other) as u64
}

/// Their words, their calls, and any thinking that travels with them.
pub fn estimate_messages(messages: &[Message]) -> u64 {
    let mut tokens = 0;
    for message in messages {
        tokens += PER_MESSAGE + estimate_text(&message.content);
        for call in &message.tool_calls {
            tokens += estimate_text(&call.summary());
        }
        tokens += message.extra.values().filter_map(Value::as_str).map(estimate_text).sum::<u64>();
    }
    tokens
}

/// The tools' descriptions, which go with every request.
pub fn estimate_tools(specs: &[Value]) -> u64 {
    specs.iter().map(|spec| estimate_text(&spec.to_string())).sum()
}
