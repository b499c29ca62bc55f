//! Reading a reply that was asked to be JSON.

use miniagent::Value;

/// Models wrap JSON in fences and chatter, so this reads one object from the first brace.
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
