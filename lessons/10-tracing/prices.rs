//! A long price list, and a scripted model that reads it.

use lesson_kit::{call, say, with_usage};
use miniagent::{Jail, Reply, Request, Result, Role, json};

pub const TASK: &str = "What do 12 tins of sencha cost today? See prices.txt.";

pub fn write(workspace: &Jail) -> Result<()> {
    let others = "green tea sampler, paper bag: 3\n".repeat(260);
    let prices = format!("sencha: 8\n{others}From March, sencha: 9\n");
    Ok(std::fs::write(workspace.resolve("prices.txt")?, prices)?)
}

/// Uses the latest price that it was shown. Its token counts are made up: four bytes to a token.
pub fn script(request: &Request) -> Result<Reply> {
    let results: Vec<_> = request.messages.iter().filter(|said| said.role == Role::Tool).collect();
    let reply = match results[..] {
        [] => call("read_file", json!({"path": "prices.txt"})),
        [prices] => {
            let latest = prices.content.lines().rev().find_map(|line| line.split_once("sencha: "));
            let (_, price) = latest.ok_or("no price was found")?;
            call("calculator", json!({"expression": format!("12*{price}")}))
        }
        [.., total] => say(&format!("They cost {}.", total.content)),
    };

    let sent = json!([request.messages, request.tools]).to_string().len() / 4;
    let written = json!(reply.message).to_string().len() / 4;
    Ok(with_usage(reply, sent as u64, written as u64))
}
