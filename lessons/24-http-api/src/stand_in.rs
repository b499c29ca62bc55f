//! A stand-in for working offline. It is a list of rules, not a language model. Its calls go to the
//! real tools, and it streams word by word so that there is something to watch and to stop.

use lesson_common::marks::fenced;
use miniagent::model::demo::{DemoModel, call, say};
use miniagent::{Model, OnText, Reply, Request, Result, Role, Usage, json};
use regex::{Captures, Regex};
use std::{sync::LazyLock, thread, time::Duration};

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
static RULE: LazyLock<Regex> = LazyLock::new(|| Regex::new(RULES).expect("a valid pattern"));

const REPORT: &str = include_str!("report.md");
const STORY: &str = "The kettle at Fern Tea had only just boiled when the door opened again, and \
    one more customer asked for the jasmine.\n\n";

/// The time between two words.
const PAUSE: Duration = Duration::from_millis(25);

/// It reports its words as tokens.
pub struct StandIn;

impl Model for StandIn {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let mut reply = decide(request)?;
        let words: Vec<&str> = reply.message.content.split_inclusive([' ', '\n']).collect();
        for word in &words {
            on_text(word)?;
            thread::sleep(PAUSE);
        }
        let read = request.messages.iter().map(|sent| sent.content.split_whitespace().count());
        let (prompt_tokens, completion_tokens) = (read.sum::<usize>() as u64, words.len() as u64);
        reply.usage = Some(Usage { prompt_tokens, completion_tokens });
        Ok(reply)
    }
}

fn decide(request: &Request) -> Result<Reply> {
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
        return Ok(say(&format!("News from the background: {results}")));
    }
    if let Some(rule) = RULE.captures(task) {
        return match result {
            Some(result) => Ok(conclude(&rule, &result.content)),
            None => begin(&rule),
        };
    }
    // The core's stand-in knows sums. If it neither calls nor has called, this was not one.
    let sum = DemoModel.chat(request, &mut |_| Ok(()))?;
    if result.is_some() || !sum.message.tool_calls.is_empty() {
        return Ok(sum);
    }
    let examples = EXAMPLES.map(|example| format!("- `{example}`\n")).concat();
    Ok(say(&format!(
        "I am a rule-based stand-in, not a language model, and I know only these:\n\n\
            {examples}\nStart the server with `--live` to talk to a real model."
    )))
}

/// The first step: an answer, or a call.
fn begin(rule: &Captures) -> Result<Reply> {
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
        let mut reply = call("calculator", json!({"expression": format!("{shelves}*12")}));
        reply.message.content = (1..=shelves).map(|n| format!("Shelf {n}: 12 tins.\n")).collect();
        reply
    } else if part("report").is_some() {
        say(REPORT)
    } else if part("story").is_some() {
        say(&STORY.repeat(100))
    } else {
        return Err("the stand-in failed because you asked it to. Send another message".into());
    })
}

/// The second step: what to say about the call's result.
fn conclude(rule: &Captures, result: &str) -> Reply {
    if result.starts_with("Error:") {
        say(&format!("That did not work.\n\n{}", fenced(result.trim_end())))
    } else if rule.name("spawn").is_some() {
        say("A subagent is counting the stock. I will tell you when it is done.")
    } else if rule.name("count").is_some() {
        say(&format!("There are {result} tins in stock."))
    } else if let Some(name) = rule.name("write") {
        say(&format!("I wrote `{}`.", name.as_str()))
    } else {
        say(&format!("Here is the result:\n\n{}", fenced(result.trim_end())))
    }
}
