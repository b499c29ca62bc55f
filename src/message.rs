//! A chat is a list of messages. These types have the shape of the JSON that
//! OpenAI-style servers send and receive.
//!
//! The lines that start with `#[` ask the compiler to write routine code for us:
//! copying, comparing, and converting to and from JSON. You can skip them.

use crate::Result;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

/// Who is speaking.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Our instructions to the model, for the whole chat.
    System,
    /// The person.
    User,
    /// The model.
    Assistant,
    /// The result of a tool call.
    Tool,
}

/// In JSON: `{"role": "user", "content": "Hello"}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,

    #[serde(default, deserialize_with = "or_empty")]
    pub content: String,

    /// What the model wants done. Some servers refuse `[]`, so that is left out.
    #[serde(default, deserialize_with = "or_empty", skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,

    /// In a tool's result: the id of the call that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,

    /// Any other fields. Some servers add their own, and need to get them back.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl Message {
    /// `impl Into<String>` means that both a `&str` and a `String` will do.
    pub fn new(role: Role, content: impl Into<String>) -> Message {
        let content = content.into();
        Message { role, content, tool_calls: Vec::new(), tool_call_id: None, extra: Map::new() }
    }

    /// The message that gives the model the result of `call`.
    pub fn tool_result(call: &ToolCall, text: impl Into<String>) -> Message {
        let mut message = Message::new(Role::Tool, text);
        message.tool_call_id = Some(call.id.clone());
        message
    }

    /// Whether it has no text and no calls.
    pub fn is_empty(&self) -> bool {
        self.content.trim().is_empty() && self.tool_calls.is_empty()
    }
}

/// The model's request that we run one tool. The model itself runs nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    /// The result repeats this id, which ties the two together.
    #[serde(default, deserialize_with = "or_empty")]
    pub id: String,

    pub function: Function,

    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// Which tool to run, and with what.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// JSON inside a string. The model writes it, so it may be broken.
    pub arguments: String,
}

impl ToolCall {
    /// A call with no id yet. The loop gives it one.
    pub fn new(name: &str, arguments: Value) -> ToolCall {
        let function = Function { name: name.to_string(), arguments: arguments.to_string() };

        // Servers expect `"type": "function"` on every call.
        let mut extra = Map::new();
        extra.insert("type".to_string(), json!("function"));

        ToolCall { id: String::new(), function, extra }
    }

    /// The arguments as a JSON object, or an error that the model can act on.
    pub fn arguments(&self) -> Result<Value> {
        let text = &self.function.arguments;

        // Asking for a `Map` makes any other JSON, such as a list, an error.
        match serde_json::from_str::<Map<String, Value>>(text) {
            Ok(fields) => Ok(Value::Object(fields)),
            Err(why) => Err(format!("send the arguments as a JSON object ({why}): {text}").into()),
        }
    }

    /// For showing to a person: `calculator({"expression":"6*7"})`.
    pub fn summary(&self) -> String {
        format!("{}({})", self.function.name, self.function.arguments)
    }
}

/// Servers write `null` for "no text" and "no calls". This reads it as an empty value.
/// The `#[serde]` lines above name this function. Its types are serde's, and you can skip them.
fn or_empty<'a, D: Deserializer<'a>, T: Deserialize<'a> + Default>(json: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}
