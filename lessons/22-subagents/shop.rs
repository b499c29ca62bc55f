//! The orders, and the scripted child that counts them. demo.rs and run.rs both use these.

use lesson_kit::{call, say};
use miniagent::{Agent, Jail, Reply, Request, Result, Role, console::show, json};

pub const QUESTION: &str = "How many tins are in orders.csv?";

pub fn write_orders(workspace: &Jail) -> Result<()> {
    let mut orders = String::new();
    for number in 1..=400 {
        orders += &format!("{number},jasmine,{}\n", number % 5 + 1);
    }
    Ok(std::fs::write(workspace.root.join("orders.csv"), orders)?)
}

pub fn show_size(agent: &Agent) {
    let bytes = json!(agent.memory.messages).to_string().len();
    show("Memory", &format!("{bytes} bytes, to be sent again with every later question"));
}

/// Reads orders.csv, and adds up the last column of what it was really given.
pub fn count_tins(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("an empty request")?;
    if last.role == Role::User {
        return Ok(call("read_file", json!({"path": "orders.csv"})));
    }
    if last.content.starts_with("Error:") {
        return Ok(say(&format!("I could not read the file. {}", last.content)));
    }

    let mut tins = 0;
    for row in last.content.lines() {
        tins += row.rsplit(',').next().unwrap_or_default().parse().unwrap_or(0);
    }
    Ok(say(&format!("{tins} tins.")))
}
