//! Estimating tokens. Each model cuts text its own way, so only its server can really count.

use miniagent::{Message, Reply, Request, Usage, Value};

/// A chat template puts a few tokens of its own around each message.
const PER_MESSAGE: u64 = 4;

/// Four ASCII characters to a token, except that a digit is a token by itself, as it is for Qwen.
/// So is each character outside ASCII, which is about right for Chinese.
pub fn estimate_text(text: &str) -> u64 {
    let plain = text.bytes().filter(|byte| byte.is_ascii() && !byte.is_ascii_digit()).count();
    let others = text.chars().count() - plain;
    (plain.div_ceil(4) + others) as u64
}

/// Their words, their calls, and any thinking that is sent with them.
pub fn estimate_messages(messages: &[Message]) -> u64 {
    let mut tokens = 0;
    for message in messages {
        tokens += PER_MESSAGE + estimate_text(&message.content);

        for call in &message.tool_calls {
            tokens += estimate_text(&call.summary());
        }
        for (key, value) in &message.extra {
            let is_sent = !key.starts_with("miniagent_");
            if is_sent && let Some(text) = value.as_str() {
                tokens += estimate_text(text);
            }
        }
    }
    tokens
}

/// The tools' descriptions, which go with every request.
pub fn estimate_tools(specs: &[Value]) -> u64 {
    specs.iter().map(|spec| estimate_text(&spec.to_string())).sum()
}

/// Its messages and its tools.
pub fn estimate_request(request: &Request) -> u64 {
    estimate_messages(&request.messages) + estimate_tools(&request.tools)
}

/// What a call cost: the server's count, or our estimate if the server gave none.
pub fn usage_of(request: &Request, reply: &Reply) -> Usage {
    if let Some(usage) = reported_usage(reply) {
        return usage;
    }
    Usage {
        prompt_tokens: estimate_request(request),
        completion_tokens: estimate_messages(std::slice::from_ref(&reply.message)),
    }
}

/// Some servers fill in zeros, and no real call is free.
pub fn reported_usage(reply: &Reply) -> Option<Usage> {
    reply.usage.filter(|usage| *usage != Usage::default())
}
