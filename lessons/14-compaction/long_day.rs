//! A rule, forty sales and a question, with two scripted models that react to what they are sent.

use lesson_kit::{Lesson, say, show_turn};
use miniagent::{Agent, Model, Outcome, Reply, Request, Result, console::report, json};
use std::sync::Arc;

const RULE: &str = "Never order from a supplier without asking me.";
const ASKS: &str = "You told me to ask first: shall I order more?";

/// The usual agent, without the hook that prints each step.
pub fn quiet_agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    agent.hooks.pop();
    Ok(agent)
}

/// Returns whether the assistant still knew the rule at the end.
pub fn play(agent: &mut Agent) -> bool {
    eprintln!("You> {RULE}\n(40 sales follow)");
    agent.run(RULE);

    for sale in 1..=40 {
        let task = format!("Sale {sale}: two tins of sencha and a bag of oolong, paid by card.");
        let outcome = agent.run(&task);
        if !matches!(outcome, Outcome::Answered(_)) {
            report(&outcome);
            return false;
        }
    }
    show_turn(agent, "We are low on sencha. What now?") == Outcome::Answered(ASKS.to_string())
}

/// It knows of the rule only if the request has it somewhere.
pub fn assistant(request: &Request) -> Result<Reply> {
    let is_a_question = request.messages.last().is_some_and(|last| last.content.ends_with('?'));
    if !is_a_question {
        Ok(say("Noted."))
    } else if has_rule(request) {
        Ok(say(ASKS))
    } else {
        Ok(say("I will order 50 tins."))
    }
}

/// It cannot judge wording. It only looks for a word that asks for a summary.
pub fn summariser(request: &Request) -> Result<Reply> {
    let text = json!(request.messages).to_string().to_lowercase();
    if !["summar", "总结", "摘要"].iter().any(|word| text.contains(word)) {
        return Ok(say("(I was not asked to write one.)"));
    }
    let rule = if has_rule(request) { format!("The user's rule: {RULE} ") } else { String::new() };
    Ok(say(&format!("{rule}Sales of sencha and oolong were noted.")))
}

/// A real model puts the rule in its own words. So we look for its three parts in one sentence.
fn has_rule(request: &Request) -> bool {
    let parts = ["order|buy", "supplier", "ask|approv|permission|consult|confirm"];
    let text = json!(request.messages).to_string().to_lowercase();
    text.split('.').any(|sentence| {
        parts.iter().all(|words| words.split('|').any(|word| sentence.contains(word)))
    })
}
