//! A chat is a list of messages. These types mirror the JSON that OpenAI-style servers speak.

use crate::Result;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};

/// Who speaks: our standing instructions, the person, the model, or a tool's result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

/// On the wire and in memory.json: `{"role": "user", "content": "Hello"}`.
/// The `#[serde]` lines say how a field is written as JSON, and what to do if it is missing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    #[serde(default, deserialize_with = "or_empty")]
    pub content: String,
    /// What the model wants done. Left out when empty, since some servers refuse `[]`.
    #[serde(default, deserialize_with = "or_empty", skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    /// In a tool's result: the call that it answers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
    /// Fields that we don't know. Some servers refuse a history that has lost theirs.
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

impl Message {
    /// `impl Into<String>` takes a `&str` or a `String`.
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
}

/// The model's request that we run one tool. The model itself runs nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    #[serde(default, deserialize_with = "or_empty")]
    pub id: String,
    pub function: Function,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    /// JSON inside a string. The model writes it, so it may be broken.
    pub arguments: String,
}

impl ToolCall {
    /// A call with no id yet: the loop gives it one.
    pub fn new(name: &str, arguments: Value) -> ToolCall {
        let function = Function { name: name.to_string(), arguments: arguments.to_string() };
        let extra = Map::from_iter([("type".to_string(), json!("function"))]);
        ToolCall { id: String::new(), function, extra }
    }

    /// For showing to a person: `calculator({"expression":"6*7"})`.
    pub fn summary(&self) -> String {
        format!("{}({})", self.function.name, self.function.arguments)
    }

    /// The arguments as a JSON object, or an error that the model can act on.
    pub fn arguments(&self) -> Result<Value> {
        let text = &self.function.arguments;
        let advice = |error| format!("send the arguments as one JSON object ({error}): {text}");
        Ok(Value::Object(serde_json::from_str(text).map_err(advice)?))
    }
}

/// Servers write `null` where they mean "no text" or "no calls". This is serde plumbing: skip it.
fn or_empty<'a, D: Deserializer<'a>, T: Deserialize<'a> + Default>(d: D) -> Result<T, D::Error> {
    Ok(Option::deserialize(d)?.unwrap_or_default())
}
