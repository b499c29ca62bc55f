//! Lesson 0 after stage 4: it runs the tool, and sends the result back.

use serde_json::{Value, json};
use std::{env, error::Error, fs, io};

pub fn main() -> Result<(), Box<dyn Error>> {
    let prompt = "You are the assistant of Fern Tea, a tea shop.";
    let mut messages = vec![json!({"role": "system", "content": prompt})];

    for line in io::stdin().lines() {
        let question = line?;
        messages.push(json!({"role": "user", "content": question}));
        answer(&mut messages)?;
    }
    Ok(())
}

/// Answers the question at the end of `messages`.
fn answer(messages: &mut Vec<Value>) -> Result<(), Box<dyn Error>> {
    let reply = ask(messages)?;
    messages.push(reply.clone());

    let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
    if calls.is_empty() {
        println!("{}", reply["content"].as_str().unwrap_or_default());
        return Ok(());
    }

    for call in calls {
        let name = call["function"]["name"].as_str().unwrap_or_default();
        let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
        println!("[Act] {name}({arguments})");

        let result = run_tool(name, arguments)?;
        messages.push(json!({"role": "tool", "tool_call_id": call["id"], "content": result}));
    }

    let reply = ask(messages)?;
    messages.push(reply.clone());
    println!("{}", reply["content"].as_str().unwrap_or_default());
    Ok(())
}

/// Posts the messages, and returns the model's message.
fn ask(messages: &[Value]) -> Result<Value, Box<dyn Error>> {
    // Some servers need fields of their own, so the body starts with those.
    let extra = env::var("LLM_EXTRA_BODY").unwrap_or("{}".to_string());
    let mut body: Value = serde_json::from_str(&extra)?;
    body["model"] = json!(env::var("LLM_MODEL")?);
    body["messages"] = json!(messages);
    body["tools"] = tools();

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

/// What the model is told about our tools.
fn tools() -> Value {
    json!([{
        "type": "function",
        "function": {
            "name": "read_file",
            "description": "Read a text file of the shop.",
            "parameters": {
                "type": "object",
                "properties": {"path": {"type": "string", "description": "The file's name"}},
                "required": ["path"]
            }
        }
    }])
}

/// Runs the tool that the model named.
fn run_tool(name: &str, arguments: &str) -> Result<String, Box<dyn Error>> {
    let arguments: Value = serde_json::from_str(arguments)?;
    match name {
        "read_file" => {
            let path = arguments["path"].as_str().ok_or("give `path` as text")?;
            Ok(fs::read_to_string(path)?)
        }
        _ => Err(format!("no tool is named {name}. Use read_file").into()),
    }
}
