use lesson_budgets::{Budget, Limits, Prices, estimate_messages, estimate_tools};
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn, with_usage};
use miniagent::console::{report, show};
use miniagent::{Reply, Request, Result, json};
use std::{process::ExitCode, thread, time::Duration};

const TASK: &str = "Add up this year's expenses.";

fn main() -> ExitCode {
    Lesson::new(11, "With it, obeys BUDGET_TOKENS, BUDGET_COST and BUDGET_SECONDS.")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    let budget = Budget::from_config(&lesson.config)?;
    budget.attach(&mut agent);
    lesson.chat_with(&mut agent, |agent, task| {
        let status = report(&agent.run(task));
        show("Budget", &budget.spent().to_string());
        status
    })
}

fn demo(lesson: &Lesson) -> Result<()> {
    let ledger = "sencha, 10 tins, 84.00\n".repeat(100);
    for month in 1..=12 {
        std::fs::write(lesson.config.jail()?.resolve(&format!("month-{month}.csv"))?, &ledger)?;
    }

    heading("Ten steps, with nobody counting but us");
    let mut agent = lesson.agent(Scripted::from_fn(read_on))?;
    agent.hooks.clear(); // ten steps of ledger would fill the screen
    let meter = Budget::default();
    meter.attach(&mut agent);
    show_turn(&mut agent, TASK);
    show("Budget", &meter.spent().to_string());

    heading("With a limit of 3000 tokens");
    let mut limits = Limits::default();
    limits.tokens = Some(3000);
    limits.prices = Some(Prices { input: 2.0, output: 8.0 });
    let budget = Budget::new(limits)?;
    let mut agent = lesson.agent(Scripted::from_fn(read_on))?;
    agent.hooks.clear();
    budget.attach(&mut agent);
    show_turn(&mut agent, TASK);

    heading("A second agent on the same budget");
    let mut second = lesson.agent(Scripted::from_fn(read_on))?;
    budget.attach(&mut second);
    show_turn(&mut second, "And last year's?");

    heading("A server that never answers");
    let mut limits = Limits::default();
    limits.time = Some(Duration::from_millis(300));
    let mut agent = lesson.agent(Scripted::from_fn(|_| {
        thread::sleep(Duration::from_secs(600));
        Ok(say("Sorry to keep you."))
    }))?;
    Budget::new(limits)?.attach(&mut agent);
    show_turn(&mut agent, TASK);
    Ok(())
}

/// Reads one month after another, and reports usage that follows the size of the request.
fn read_on(request: &Request) -> Result<Reply> {
    let filename = format!("month-{}.csv", request.messages.len() / 2);
    let reply = call("file_io", json!({"action": "read", "filename": filename}));
    let sent = estimate_messages(&request.messages) + estimate_tools(&request.tools);
    Ok(with_usage(reply, sent, 20))
}
