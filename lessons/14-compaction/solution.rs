//! Lesson 14's solution.

use miniagent::{Message, Model, Result, Role};

/// Keeps the last `keep` turns, and puts a summary of the others into the system message.
pub fn compact(model: &dyn Model, messages: &[Message], keep: usize) -> Result<Vec<Message>> {
    let mut turn_starts = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        if message.role == Role::User {
            turn_starts.push(index);
        }
    }
    if turn_starts.len() <= keep {
        return Ok(messages.to_vec());
    }
    let cut = turn_starts[turn_starts.len() - keep];

    let mut question = String::new();
    for message in &messages[1..cut] {
        question += &format!("{:?}: {}\n", message.role, message.content);
    }
    question += "\nSummarise the conversation above. Start with the user's rules, word for word.";
    let summary = model.ask(vec![Message::new(Role::User, question)])?;

    let mut system = messages[0].clone();
    system.content += &format!("\n\nSummary of earlier turns: {summary}");

    let mut shorter = vec![system];
    shorter.extend_from_slice(&messages[cut..]);
    Ok(shorter)
}

#[cfg(test)]
mod checks;
