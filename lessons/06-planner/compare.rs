//! `--compare`: one model bills six orders as an agent, and then as a step of a workflow.

use crate::workflow::{PRICES, write_bill};
use lesson_kit::{heading, offline_config, tempdir};
use miniagent::console::{Console, print_answer, report, show};
use miniagent::{Model, OnText, Reply, Request, Result, config::standard_agent, guards};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{fs, path::Path};

/// What each customer wrote, and the right bill.
const ORDERS: [(&str, f64); 6] = [
    ("Please send 5 tins of sencha.", 45.0),
    ("I would like to order two tins of jasmine.", 24.0),
    ("Oolong again, please: 7 tins this time.", 105.0),
    ("Can I order a dozen tins of sencha?", 108.0),
    ("One tin of oolong for my mother, please. She is 80 on Friday.", 15.0),
    ("Last time I had sencha, but now I want 5 tins of jasmine.", 60.0),
];

/// The agent is told every step that the workflow has, and gets the same prices.
const TASK: &str = "Read order.txt, which has a customer's order. Calculate the total price. \
    Then write only that number to bill.txt.";

/// A way to get from order.txt to bill.txt, in the given folder.
type Way = fn(Arc<dyn Model>, &Path) -> Result<()>;

/// Prints a line for each way, and returns how many bills each way got right.
pub fn compare(model: Arc<dyn Model>) -> Result<Vec<usize>> {
    let mut scores = Vec::new();
    let mut lines = Vec::new();

    for (name, way) in [("Agent", by_agent as Way), ("Workflow", by_workflow)] {
        heading(name);
        let counted = Arc::new(Counted { model: model.clone(), calls: 0.into(), tokens: 0.into() });
        let right = right_bills(&counted, way)?;

        let (calls, tokens) = (counted.calls.load(Relaxed), counted.tokens.load(Relaxed));
        lines.push(format!("{name}: {right} of 6 right, {calls} model calls, {tokens} tokens"));
        scores.push(right);
    }
    print_answer(&format!("\n{}", lines.join("\n")));
    Ok(scores)
}

fn right_bills(model: &Arc<Counted>, way: Way) -> Result<usize> {
    let mut right = 0;
    for (order, wanted) in ORDERS {
        let folder = tempdir()?;
        fs::write(folder.path().join("order.txt"), order)?;
        show("Order", order);
        if let Err(error) = way(model.clone(), folder.path()) {
            show("Failed", &error.to_string());
        }

        // A score of zero would blame the model for a server that is not there.
        if model.calls.load(Relaxed) == 0 {
            return Err("the model never replied, so there is nothing to compare".into());
        }

        let bill = fs::read_to_string(folder.path().join("bill.txt"));
        let bill = bill.unwrap_or("missing".to_string());
        if bill.trim().parse() == Ok(wanted) {
            right += 1;
            show("Right", &format!("bill.txt is {bill}"));
        } else {
            show("Wrong", &format!("bill.txt is {bill}, and should be {wanted}"));
        }
    }
    Ok(right)
}

fn by_agent(model: Arc<dyn Model>, folder: &Path) -> Result<()> {
    let mut agent = standard_agent(&offline_config(folder), model)?;
    agent.hooks.push(Box::new(Console));

    let prices = PRICES.map(|(tea, price)| format!("A tin of {tea} costs {price}."));
    report(&agent.run(&format!("{} {TASK}", prices.join(" "))));
    Ok(())
}

fn by_workflow(model: Arc<dyn Model>, folder: &Path) -> Result<()> {
    write_bill(&*guards::around(model, Box::new(show)), folder)
}

/// A wrapper that counts the replies, and the tokens that the server reports for them.
struct Counted {
    model: Arc<dyn Model>,
    calls: AtomicU64,
    tokens: AtomicU64,
}

impl Model for Counted {
    fn chat(&self, request: &Request, on_text: OnText) -> Result<Reply> {
        let reply = self.model.chat(request, on_text)?;
        let usage = reply.usage.unwrap_or_default();
        self.calls.fetch_add(1, Relaxed);
        self.tokens.fetch_add(usage.prompt_tokens.saturating_add(usage.completion_tokens), Relaxed);
        Ok(reply)
    }
}
