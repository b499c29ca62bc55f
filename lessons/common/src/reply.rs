//! Reading a reply that was asked to be JSON.

use miniagent::Value;

/// Models put code fences and sentences around JSON, so this reads one object from the first `{`.
/// It gives `null` if there is none.
pub fn first_json_object(reply: &str) -> Value {
    let Some(brace) = reply.find('{') else {
        return Value::Null;
    };

    let mut values = serde_json::Deserializer::from_str(&reply[brace..]).into_iter();
    match values.next() {
        Some(Ok(object)) => object,
        _ => Value::Null,
    }
}
