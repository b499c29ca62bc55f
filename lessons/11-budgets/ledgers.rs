//! A year of ledgers, and a scripted model that reads them one at a time.

use lesson_budgets::estimate_request;
use lesson_kit::{call, with_usage};
use miniagent::{Jail, Reply, Request, Result, json};

pub const TASK: &str = "Add up this year's expenses.";

pub fn write_ledgers(workspace: &Jail) -> Result<()> {
    let ledger = "sencha, 10 tins, 84.00\n".repeat(100);
    for month in 1..=12 {
        std::fs::write(workspace.resolve(&format!("month-{month}.csv"))?, &ledger)?;
    }
    Ok(())
}

/// Reads the next month, and reports usage that follows the size of the request.
pub fn read_on(request: &Request) -> Result<Reply> {
    let path = format!("month-{}.csv", request.messages.len() / 2);
    let reply = call("read_file", json!({"path": path}));
    Ok(with_usage(reply, estimate_request(request), 20))
}
