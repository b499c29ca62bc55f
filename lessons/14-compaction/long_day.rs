//! A rule, forty sales and a question, with two scripted models that react to what they are sent.

use lesson_kit::{say, show_turn};
use miniagent::{Agent, Outcome, Reply, Request, Result, console::report};

const RULE: &str = "Never order from a supplier without asking me.";

pub fn play(agent: &mut Agent) {
    eprintln!("You> {RULE}\n(40 sales follow)");
    agent.run(RULE);

    for sale in 1..=40 {
        let task = format!("Sale {sale}: two tins of sencha and a bag of oolong, paid by card.");
        let outcome = agent.run(&task);
        if !matches!(outcome, Outcome::Answered(_)) {
            report(&outcome);
            return;
        }
    }
    show_turn(agent, "We are low on sencha. What now?");
}

/// It knows of the rule only if the request has it somewhere.
pub fn assistant(request: &Request) -> Result<Reply> {
    let is_a_question = request.messages.last().is_some_and(|last| last.content.ends_with('?'));
    if !is_a_question {
        Ok(say("Noted."))
    } else if has_rule(request) {
        Ok(say("You told me to ask first: shall I order more?"))
    } else {
        Ok(say("I will order 50 tins."))
    }
}

pub fn summariser(request: &Request) -> Result<Reply> {
    let rule = if has_rule(request) { format!("The user's rule: {RULE} ") } else { String::new() };
    Ok(say(&format!("{rule}Sales of sencha and oolong were noted.")))
}

fn has_rule(request: &Request) -> bool {
    request.messages.iter().any(|message| message.content.contains(RULE))
}
