//! A stand-in for working offline. It is a list of rules, not a language model. Its calls go to the
//! real tools, and it streams word by word so that there is something to watch and to stop.

use miniagent::{Message, Model, OnText, Reply, Request, Result, Role, ToolCall, Usage, Value};
use miniagent::{json, model::demo::DemoModel};
use regex::{Captures, Regex};
use std::{thread, time::Duration};

/// One message for each thing that it can do.
pub const EXAMPLES: [&str; 9] = [
    "Show me a report",
    "Compute 6*7",
    "Write Order more jasmine to notes.md",
    "Read notes.md",
    "Run echo hello",
    "Start a subagent",
    "Tell a long story",
    "Echo **any** text",
    "Fail",
];

/// Each branch is a rule. `(?<name>…)` keeps a piece of the message under that name.
const RULES: &str = r"(?isx) ^ (?:
      echo \s (?<echo> .+ )
    | run \s+ (?<command> .+ )
    | (?: write \s+ (?<content> .+ ) \s+ to \s+ (?<write> \S+? )
        | read \s+ (?<read> \S+? )
        | (?<report> (?:show\ (?:me\ )?)? (?:a\ |the\ )? report )
        | (?<spawn> start\ a\ subagent ) (?: \ for\ (?<seconds> [0-9]{1,3} )\ seconds? )?
        | count\ the\ stock\ for\ (?<count> [0-9]{1,3} )\ seconds
        | (?<story> tell\ (?:me\ )? a\ (?:long\ )? story )
        | (?<fail> fail )
      ) [.!]? ) $";

const REPORT: &str = include_str!("report.md");
const STORY: &str = "The kettle at Fern Tea had only just boiled when the door opened again, and \
    one more customer asked for the jasmine.\n\n";

/// The time between two words.
const PAUSE: Duration = Duration::from_millis(25);

/// It reports its words as tokens.
pub struct StandIn {
    rules: Regex,
}

impl Model for StandIn {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let message = self.decide(request)?;
        let words: Vec<&str> = message.content.split_inclusive([' ', '\n']).collect();
        for word in &words {
            on_text(word)?;
            thread::sleep(PAUSE);
        }
        let read = request.messages.iter().map(|sent| sent.content.split_whitespace().count());
        let (prompt_tokens, completion_tokens) = (read.sum::<usize>() as u64, words.len() as u64);
        let mut reply = Reply::new(message);
        reply.usage = Some(Usage { prompt_tokens, completion_tokens });
        Ok(reply)
    }
}

impl StandIn {
    pub fn new() -> Result<StandIn> {
        Ok(StandIn { rules: Regex::new(RULES)? })
    }

    fn decide(&self, request: &Request) -> Result<Message> {
        if request.tools.is_empty() {
            return Err("the stand-in cannot plan or summarise".into());
        }
        let start = request.messages.iter().rposition(|message| message.role == Role::User);
        let turn = &request.messages[start.ok_or("there is no question")?..];
        let task = turn[0].content.trim();
        // Like a real model it keeps nothing, and reads from the messages how far it has got.
        let result = turn.last().filter(|last| last.role == Role::Tool);
        if lesson_subagents::is_notice(task) {
            let results = task.split_once('\n').unwrap_or_default().1;
            return Ok(say(format!("News from the background: {results}")));
        }
        if let Some(rule) = self.rules.captures(task) {
            return match result {
                Some(result) => Ok(conclude(&rule, &result.content)),
                None => begin(&rule),
            };
        }
        // The core's stand-in knows sums. If it neither calls nor has called, this was not one.
        let sum = DemoModel.chat(request, &mut |_| Ok(()))?.message;
        if result.is_some() || !sum.tool_calls.is_empty() {
            return Ok(sum);
        }
        let examples = EXAMPLES.map(|example| format!("- `{example}`\n")).concat();
        Ok(say(format!(
            "I am a rule-based stand-in, not a language model, and I know only these:\n\n\
            {examples}\nStart the server with `--live` to talk to a real model."
        )))
    }
}

/// The first step: an answer, or a call.
fn begin(rule: &Captures) -> Result<Message> {
    let part = |name| rule.name(name).map(|part| part.as_str());
    Ok(if let Some(text) = part("echo") {
        say(text)
    } else if let Some(command) = part("command") {
        call("exec", json!({"command": command}))
    } else if let Some(name) = part("write") {
        call("write_file", json!({"path": name, "content": part("content")}))
    } else if let Some(name) = part("read") {
        call("read_file", json!({"path": name}))
    } else if part("spawn").is_some() {
        let task = format!("Count the stock for {} seconds", part("seconds").unwrap_or("6"));
        call("spawn", json!({"task": task, "label": "Stock count"}))
    } else if let Some(seconds) = part("count") {
        // Ten shelves take one second to say, at four words each.
        let shelves = seconds.parse::<u32>()? * 10;
        let content = (1..=shelves).map(|shelf| format!("Shelf {shelf}: 12 tins.\n")).collect();
        Message { content, ..call("calculator", json!({"expression": format!("{shelves}*12")})) }
    } else if part("report").is_some() {
        say(REPORT)
    } else if part("story").is_some() {
        say(STORY.repeat(100))
    } else {
        return Err("the stand-in failed because you asked it to. Send another message".into());
    })
}

/// The second step: what to say about the call's result.
fn conclude(rule: &Captures, result: &str) -> Message {
    if result.starts_with("Error:") {
        say(format!("That did not work.\n\n{}", as_code(result)))
    } else if rule.name("spawn").is_some() {
        say("A subagent is counting the stock. I will tell you when it is done.")
    } else if rule.name("count").is_some() {
        say(format!("There are {result} tins in stock."))
    } else if let Some(name) = rule.name("write") {
        say(format!("I wrote `{}`.", name.as_str()))
    } else {
        say(format!("Here is the result:\n\n{}", as_code(result)))
    }
}

/// A fenced block that nothing inside it can close.
fn as_code(text: &str) -> String {
    let fence = "`".repeat(3 + text.matches('`').count());
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

fn say(text: impl Into<String>) -> Message {
    Message::new(Role::Assistant, text)
}

fn call(name: &str, arguments: Value) -> Message {
    Message { tool_calls: vec![ToolCall::new(name, arguments)], ..say("") }
}
