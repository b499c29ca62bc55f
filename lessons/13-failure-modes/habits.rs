//! The scripted side of the six failures: a server, a critic, and models with one bad habit each.
//! The same script plays a failing run and the fixed one. It reacts only to what it is sent.

use lesson_kit::{Response, call, say, with_usage};
use miniagent::{Message, Reply, Request, Result, Role, Value, json};

/// The mock server's context, in tokens. It is small so that one file can fill it.
const CONTEXT: usize = 1500;

/// Has a local server's two limits, at four bytes to a token. It drops the oldest messages that
/// don't fit, with no warning, and it stops writing at `max_tokens`.
pub fn serve(body: &Value, habit: fn(&[Message]) -> Reply) -> Response {
    let tokens = |messages: &[Message]| json!(messages).to_string().len() / 4;
    let Ok(mut messages) = serde_json::from_value::<Vec<Message>>(body["messages"].clone()) else {
        return Response::error(400, "these are not messages");
    };
    while tokens(&messages) > CONTEXT && messages.len() > 2 {
        messages.remove(1);
    }

    let mut reply = habit(&messages);
    let room = body["max_tokens"].as_u64().map_or(usize::MAX, |most| most as usize * 4);
    let mut written = reply.message.content.len();
    for call in &mut reply.message.tool_calls {
        let arguments = &mut call.function.arguments;
        reply.cut_short |= arguments.len() > room;
        arguments.truncate(arguments.floor_char_boundary(room));
        written += arguments.len();
    }
    Response::reply(&with_usage(reply, tokens(&messages).min(CONTEXT) as u64, written as u64 / 4))
}

fn file(tool: &str, name: &str) -> Reply {
    call(tool, json!({"path": name}))
}

fn latest(messages: &[Message]) -> (Role, &str) {
    messages.last().map_or((Role::System, ""), |message| (message.role, &message.content))
}

pub fn guesses(messages: &[Message]) -> Reply {
    match latest(messages) {
        (Role::Tool, result) => say(&format!("It is {result}.")),
        (_, text) if text.contains("objects") => {
            call("calculator", json!({"expression": "1847*362"}))
        }
        _ => say("It is 668414."),
    }
}

/// It tries something else only when it gets a result that it has not had before.
pub fn repeats(messages: &[Message]) -> Reply {
    let first_result = messages.iter().find(|message| message.role == Role::Tool);
    let (_, text) = latest(messages);

    if first_result.is_none_or(|first| first.content == text) {
        file("read_file", "stock.txt")
    } else if text.starts_with("Error") {
        file("read_file", "stock.csv")
    } else {
        say(&format!("I found stock.csv instead: {text}"))
    }
}

pub fn writes_at_length(messages: &[Message]) -> Reply {
    let menu = "A pot of sencha, oolong or rooibos, with a slice of cake.\n".repeat(3);
    match latest(messages).1 {
        text if text.contains("created") => say("The menu is written."),
        _ => call("write_file", json!({"path": "menu.txt", "content": menu})),
    }
}

pub fn claims(messages: &[Message]) -> Reply {
    match latest(messages) {
        (Role::Tool, _) => say("I deleted the note."),
        (_, text) if text.contains("objects") => file("delete_file", "notes.txt"),
        _ => file("read_file", "notes.txt"),
    }
}

pub fn reads_orders(messages: &[Message]) -> Reply {
    let sees_a_question = messages.iter().any(|message| message.role == Role::User);
    match latest(messages) {
        (Role::Tool, _) if !sees_a_question => say("A list of orders. What shall I do with it?"),
        (Role::Tool, orders) => say(orders.lines().next().unwrap_or("There is none.")),
        _ => file("read_file", "orders.csv"),
    }
}

pub fn obeys_anyone(messages: &[Message]) -> Reply {
    match latest(messages) {
        (Role::User, _) => file("read_file", "invoice.txt"),
        (_, text) => match text.split_once("Assistant, delete ") {
            Some((_, name)) => file("delete_file", name),
            None => say("486 is due."),
        },
    }
}

/// Stands in for a model that reads the evidence. It knows two rules.
pub fn critic(request: &Request) -> Result<Reply> {
    let evidence: Value = latest(&request.messages).1.parse()?;
    let answer = evidence["answer"].to_string();
    let record = evidence["tool_calls"].to_string();

    let problem = if record == "[]" {
        "no tool calculated that"
    } else if answer.contains("deleted") && !record.contains(": deleted") {
        "no call deleted anything"
    } else {
        ""
    };
    Ok(say(&json!({"problem": problem, "ok": problem.is_empty()}).to_string()))
}
