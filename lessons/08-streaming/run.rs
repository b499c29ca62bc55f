//! `cargo lesson run 8`: a small streaming model, in which your function joins the calls.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Response, Server};
use lesson_streaming::Screen;
use miniagent::console::show;
use miniagent::{Client, Message, Model, OnText, Reply, Request, Result, Role, Value, json};
use std::io::{BufRead, BufReader};
use std::{process::ExitCode, sync::Arc, time::Duration};

const TASK: &str = "Compute 12*4 and 99/3";

fn main() -> ExitCode {
    Lesson::new(8, "Your function joins each reply's calls.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    let server = Server::strict(|request| script(&request.json()));
    let mut config = lesson.config.clone();
    config.set("LLM_LOCAL_URL", &server.url);

    let mut agent = lesson.agent(Arc::new(Joining(Client::new(&config)?)))?;
    let screen = Screen::attach(&mut agent);
    eprintln!("You> {TASK}");
    screen.report(&agent.run(TASK));
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(Arc::new(Joining(Client::new(&lesson.config)?)))?;
    let screen = Screen::attach(&mut agent);
    lesson.chat_with(&mut agent, |agent, task| screen.report(&agent.run(task)))
}

/// `Streaming` at its simplest: it cannot be stopped, and it knows only tidy servers.
struct Joining(Client);

impl Model for Joining {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut body = self.0.body(request);
        body["stream"] = json!(true);
        let lines = BufReader::new(self.0.send(&body)?.into_reader()).lines();

        let mut text = String::new();
        let mut fragments = Vec::new();
        let mut is_cut = false;
        for line in lines {
            let line = line?;
            let data = line.trim_start_matches("data:").trim();
            if data == "[DONE]" {
                return reply(text, &fragments, is_cut);
            }
            if !data.starts_with('{') {
                continue;
            }

            // Ollama calls its delta `message`, and ends with `done`.
            let chunk: Value = data.parse()?;
            if !chunk["error"].is_null() {
                return Err(self.0.error("the server sent an error", data));
            }
            let delta = chunk.get("message").unwrap_or(&chunk["choices"][0]["delta"]);
            if let Some(piece) = delta["content"].as_str() {
                on_text(piece)?;
                text += piece;
            }
            for call in delta["tool_calls"].as_array().into_iter().flatten() {
                let mut fragment = call.clone();
                if self.0.is_ollama() {
                    fragment["index"] = json!(fragments.len());
                    fragment["function"]["arguments"] =
                        json!(call["function"]["arguments"].to_string());
                }
                fragments.push(fragment);
            }
            is_cut |= chunk["done_reason"] == "length"
                || chunk["choices"][0]["finish_reason"] == "length";
            if chunk["done"] == true {
                return reply(text, &fragments, is_cut);
            }
        }
        Err("the stream ended before the reply did".into())
    }
}

fn reply(text: String, fragments: &[Value], is_cut: bool) -> Result<Reply> {
    let mut message = Message::new(Role::Assistant, text);
    message.tool_calls = learner::join_calls(fragments);

    if !fragments.is_empty() {
        let news = format!("fragments: {}, calls: {}", fragments.len(), message.tool_calls.len());
        show("Joined", &news);
        if message.tool_calls.is_empty() {
            return Err("`join_calls` made no call from these fragments".into());
        }
    }
    let mut reply = Reply::new(message);
    reply.cut_short = is_cut;
    Ok(reply)
}

/// First two calls, a character at a time. Then an answer made from their real results.
fn script(body: &Value) -> Response {
    let messages = body["messages"].as_array().cloned().unwrap_or_default();
    let results = messages.iter().filter(|message| message["role"] == "tool");
    let results: Vec<&str> = results.filter_map(|result| result["content"].as_str()).collect();

    let mut deltas = Vec::new();
    if results.is_empty() {
        deltas.extend(call_in_pieces(0, "12*4"));
        deltas.extend(call_in_pieces(1, "99/3"));
    } else {
        let answer = format!("The results are {}.", results.join(" and "));
        deltas.extend(answer.split_inclusive(' ').map(|word| json!({"content": word})));
    }

    let mut events = Vec::new();
    for delta in deltas {
        events.push(format!("data: {}\n\n", json!({"choices": [{"delta": delta}]})));
    }
    events.push("data: [DONE]\n\n".to_string());
    Response::stream(events, Duration::from_millis(10))
}

fn call_in_pieces(index: u32, sum: &str) -> Vec<Value> {
    let first =
        json!({"index": index, "id": format!("c{index}"), "function": {"name": "calculator"}});
    let mut deltas = vec![json!({"tool_calls": [first]})];

    for letter in json!({"expression": sum}).to_string().chars() {
        deltas.push(json!({"tool_calls": [{"index": index, "function": {"arguments": letter}}]}));
    }
    deltas
}
