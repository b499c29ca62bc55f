//! Lesson 0 after stage 1: it posts one message, and prints the reply.

use serde_json::{Value, json};
use std::{env, error::Error, io};

pub fn main() -> Result<(), Box<dyn Error>> {
    for line in io::stdin().lines() {
        let question = line?;
        let messages = vec![json!({"role": "user", "content": question})];
        let reply = ask(&messages)?;
        println!("{}", reply["content"].as_str().unwrap_or_default());
    }
    Ok(())
}

/// Posts the messages, and returns the model's message.
fn ask(messages: &[Value]) -> Result<Value, Box<dyn Error>> {
    // Some servers need fields of their own, so the body starts with those.
    let extra = env::var("LLM_EXTRA_BODY").unwrap_or("{}".to_string());
    let mut body: Value = serde_json::from_str(&extra)?;
    body["model"] = json!(env::var("LLM_MODEL")?);
    body["messages"] = json!(messages);

    let key = env::var("LLM_API_KEY")?;
    let request = ureq::post(env::var("LLM_URL")?)
        .header("Authorization", format!("Bearer {key}"))
        .header("Content-Type", "application/json");
    // When a server refuses, its text says why. This setting lets us read that text.
    let request = request.config().http_status_as_error(false).build();
    let text = request.send(body.to_string())?.body_mut().read_to_string()?;

    let response: Value = serde_json::from_str(&text).unwrap_or_default();
    let reply = response["choices"][0]["message"].clone();
    if reply.is_null() {
        eprintln!("{text}");
        return Err("the server sent no message".into());
    }
    Ok(reply)
}
