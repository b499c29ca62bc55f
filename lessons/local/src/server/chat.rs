//! `POST /v1/chat/completions`, with the reply in one piece or as a stream.

use super::http::{Connection, Refusal};
use super::request::ChatRequest;
use super::state::Server;
use crate::text::calls::{self, Call};
use serde_json::{Value, json};
use std::time::UNIX_EPOCH;

struct Reply {
    content: String,
    calls: Vec<Value>,
    finish_reason: &'static str,
    usage: Value,
}

pub fn answer(server: &Server, body: Value, connection: &mut Connection) -> Result<(), Refusal> {
    let mut request = ChatRequest::read(&body)?;
    let prompt = server.language.prompt(&request.messages, &request.tools)?.tokens;
    request.options.max_tokens = request.options.max_tokens.min(server.room_after(prompt.len())?);

    if request.stream {
        return Ok(stream(server, &mut request, &prompt, connection)?);
    }
    let reply = write(server, &mut request, &prompt, &mut |_| connection.check_open())?;

    let mut message = json!({"role": "assistant", "content": reply.content});
    if !reply.calls.is_empty() {
        message["tool_calls"] = reply.calls.into();
        if reply.content.is_empty() {
            message["content"] = Value::Null;
        }
    }
    let mut body = envelope(server, "chat.completion");
    body["choices"] =
        json!([{"index": 0, "message": message, "finish_reason": reply.finish_reason}]);
    body["usage"] = reply.usage;
    Ok(connection.send_json(200, &body)?)
}

fn stream(
    server: &Server,
    request: &mut ChatRequest,
    prompt: &[u32],
    connection: &mut Connection,
) -> crate::Result<()> {
    let mut envelope = envelope(server, "chat.completion.chunk");
    let chunk = |delta: Value, reason: Option<&str>| {
        let mut chunk = envelope.clone();
        chunk["choices"] = json!([{"index": 0, "delta": delta, "finish_reason": reason}]);
        chunk.to_string()
    };
    connection.send_event(&chunk(json!({"role": "assistant", "content": ""}), None))?;

    let mut endings = request.options.stop.clone();
    if !request.tools.is_empty() {
        endings.push(calls::OPEN.to_string());
    }
    let mut sent = 0;
    let mut send_up_to = |text: &str| {
        connection.check_open()?;
        if text.len() > sent {
            connection.send_event(&chunk(json!({"content": text[sent..]}), None))?;
            sent = text.len();
        }
        Ok(())
    };
    let reply = write(server, request, prompt, &mut |text| send_up_to(settled(text, &endings)))?;
    send_up_to(&reply.content)?;

    for (index, mut call) in reply.calls.into_iter().enumerate() {
        call["index"] = index.into();
        connection.send_event(&chunk(json!({"tool_calls": [call]}), None))?;
    }
    connection.send_event(&chunk(json!({}), Some(reply.finish_reason)))?;
    if request.usage_in_stream {
        envelope["choices"] = json!([]);
        envelope["usage"] = reply.usage;
        connection.send_event(&envelope.to_string())?;
    }
    connection.send_event("[DONE]")
}

/// The start of `text` that is sure to be in the reply's content.
/// It leaves out any of the `endings`, also one that the model has only begun to write.
fn settled<'a>(text: &'a str, endings: &[String]) -> &'a str {
    for (start, _) in text.char_indices() {
        let rest = &text[start..];
        if endings.iter().any(|ending| rest.starts_with(ending) || ending.starts_with(rest)) {
            return text[..start].trim_end();
        }
    }
    text.trim_end()
}

fn write(
    server: &Server,
    request: &mut ChatRequest,
    prompt: &[u32],
    watch: crate::engine::Watcher,
) -> crate::Result<Reply> {
    let vocabulary = &server.language.vocabulary;
    let written = server.engine()?.write(vocabulary, prompt, &mut request.options, watch)?;

    let (content, calls) = match request.tools.is_empty() {
        true => (written.text, Vec::new()),
        false => calls::split(&written.text),
    };
    let finish_reason = match (written.cut, calls.is_empty()) {
        (true, _) => "length",
        (false, true) => "stop",
        (false, false) => "tool_calls",
    };
    let usage = json!({
        "prompt_tokens": prompt.len(),
        "completion_tokens": written.tokens,
        "total_tokens": prompt.len() + written.tokens,
        "prompt_tokens_details": {"cached_tokens": written.remembered},
    });
    Ok(Reply { content, calls: calls.iter().map(call_as_json).collect(), finish_reason, usage })
}

/// The model writes no id. The server makes one up, so that a result can name its call.
fn call_as_json(call: &Call) -> Value {
    json!({
        "id": format!("call_{:016x}", fastrand::u64(..)),
        "type": "function",
        "function": {"name": call.name, "arguments": call.arguments},
    })
}

/// The fields that every reply and every piece of a stream has.
fn envelope(server: &Server, kind: &str) -> Value {
    json!({
        "id": format!("chatcmpl-{:016x}", fastrand::u64(..)),
        "object": kind,
        "created": UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        "model": server.name,
    })
}
