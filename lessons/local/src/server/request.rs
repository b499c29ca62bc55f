//! Reads the body of a chat request, and says what is wrong with a bad one.

use super::http::Refusal;
use crate::engine::Options;
use crate::text::sampler::Sampler;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// A small model can repeat itself without end, so a reply has a limit even if the client sets none.
const DEFAULT_MAX_TOKENS: usize = 2048;

pub struct ChatRequest {
    pub messages: Vec<Value>,
    pub tools: Vec<Value>,
    pub options: Options,
    pub stream: bool,
    pub usage_in_stream: bool,
}

impl ChatRequest {
    pub fn read(body: &Value) -> Result<ChatRequest, Refusal> {
        // To ignore one of these would give the client something that it did not ask for.
        allow_only(&body["n"], "n", &[1.into()])?;
        allow_only(&body["response_format"]["type"], "response_format.type", &["text".into()])?;
        allow_only(&body["tool_choice"], "tool_choice", &["auto".into(), "none".into()])?;

        let mut messages: Vec<Value> = field(body, "messages")?.unwrap_or_default();
        if messages.is_empty() {
            return Err(Refusal::invalid("`messages` must be a list of one or more messages"));
        }
        for (index, message) in messages.iter_mut().enumerate() {
            prepare(message)
                .map_err(|why| Refusal::invalid(format!("messages[{index}]: {why}")))?;
        }

        let tools: Vec<Value> = field(body, "tools")?.unwrap_or_default();
        let mut tools = tools.iter().map(in_usual_order).collect::<Result<Vec<_>, _>>()?;
        if body["tool_choice"] == "none" {
            tools.clear();
        }

        Ok(ChatRequest {
            messages,
            tools,
            options: options(body)?,
            stream: field(body, "stream")?.unwrap_or(false),
            usage_in_stream: body["stream_options"]["include_usage"] == true,
        })
    }
}

/// Checks a message, and gives it the form that the template expects.
fn prepare(message: &mut Value) -> Result<(), &'static str> {
    match message["role"].as_str() {
        Some("system" | "user" | "assistant" | "tool") => {}
        Some("developer") => message["role"] = "system".into(),
        _ => return Err("`role` must be system, user, assistant or tool"),
    }

    let is_text = |part: &Value| part["type"] == "text" && part["text"].is_string();
    match &message["content"] {
        Value::String(_) => {}
        Value::Array(parts) if parts.iter().all(is_text) => {}
        Value::Null => message["content"] = "".into(),
        _ => return Err("`content` must be text, which is all that this model reads"),
    }

    let calls = match &mut message["tool_calls"] {
        Value::Null => return Ok(()),
        calls => calls.as_array_mut().ok_or("`tool_calls` must be a list")?,
    };
    for call in calls {
        if !call["function"]["name"].is_string() {
            return Err("each of the `tool_calls` needs a `function` with a `name`");
        }
        // The template writes an object just as the model wrote it, spaces included.
        let arguments = &mut call["function"]["arguments"];
        if let Some(Ok(object @ Value::Object(_))) = arguments.as_str().map(str::parse) {
            *arguments = object;
        }
    }
    Ok(())
}

/// Many clients sort a tool's fields. The model was trained on tools that start with their name.
fn in_usual_order(tool: &Value) -> Result<Value, Refusal> {
    if !tool["function"]["name"].is_string() {
        return Err(Refusal::invalid("each of the `tools` needs a `function` with a `name`"));
    }
    let mut function = json!({});
    for name in ["name", "description", "parameters"] {
        if let Some(value) = tool["function"].get(name) {
            function[name] = type_first(value);
        }
    }
    Ok(json!({"type": "function", "function": function}))
}

/// For the same reason, a schema starts with its `type`, and so does each schema inside it.
fn type_first(schema: &Value) -> Value {
    let Some(fields) = schema.as_object() else { return schema.clone() };
    let mut ordered = json!({});
    if let Some(kind) = fields.get("type") {
        ordered["type"] = kind.clone();
    }
    for (name, value) in fields {
        ordered[name] = match (name.as_str(), value) {
            ("properties", Value::Object(properties)) => {
                properties.iter().map(|(name, one)| (name.clone(), type_first(one))).collect()
            }
            ("items", _) => type_first(value),
            _ => value.clone(),
        };
    }
    ordered
}

fn options(body: &Value) -> Result<Options, Refusal> {
    let limit = field(body, "max_completion_tokens")?.or(field(body, "max_tokens")?);
    if limit == Some(0) {
        return Err(Refusal::invalid("`max_tokens` must be 1 or more"));
    }

    let mut stop: Vec<String> = match &body["stop"] {
        Value::String(one) => vec![one.clone()],
        _ => field(body, "stop")?.unwrap_or_default(),
    };
    stop.retain(|text| !text.is_empty());

    let seed: Option<i64> = field(body, "seed")?;
    let sampler = Sampler {
        // With so small a model, chance mostly adds mistakes.
        temperature: number_up_to(body, "temperature", 2.0)?.unwrap_or(0.0),
        top_p: number_up_to(body, "top_p", 1.0)?.unwrap_or(1.0),
        top_k: field(body, "top_k")?.filter(|count| *count > 0).unwrap_or(usize::MAX),
        random: seed.map_or_else(fastrand::Rng::new, |seed| fastrand::Rng::with_seed(seed as u64)),
    };
    Ok(Options { sampler, max_tokens: limit.unwrap_or(DEFAULT_MAX_TOKENS), stop })
}

/// A field that is missing or null gives `None`.
pub fn field<T: DeserializeOwned>(body: &Value, name: &str) -> Result<Option<T>, Refusal> {
    let wrong = |error| Refusal::invalid(format!("`{name}`: {error}"));
    serde_json::from_value(body[name].clone()).map_err(wrong)
}

fn number_up_to(body: &Value, name: &str, most: f32) -> Result<Option<f32>, Refusal> {
    match field(body, name)? {
        Some(number) if !(0.0..=most).contains(&number) => {
            Err(Refusal::invalid(format!("`{name}` must be from 0 to {most}")))
        }
        number => Ok(number),
    }
}

fn allow_only(value: &Value, name: &str, allowed: &[Value]) -> Result<(), Refusal> {
    if value.is_null() || allowed.contains(value) {
        return Ok(());
    }
    let allowed = Value::from(allowed);
    Err(Refusal::invalid(format!("on this server, `{name}` must be one of {allowed}")))
}
