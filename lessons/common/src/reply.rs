//! Reading a reply that was asked to be JSON.

use miniagent::Value;

/// Models put code fences and sentences around JSON, so this reads one object from the first `{`.
/// It gives `null` if there is none.
pub fn first_json_object(reply: &str) -> Value {
    let from_brace = &reply[reply.find('{').unwrap_or(reply.len())..];
    let first = serde_json::Deserializer::from_str(from_brace).into_iter().next();
    first.and_then(Result::ok).unwrap_or(Value::Null)
}
