//! Lesson 1's solution.

use miniagent::{Message, Model, Result, Role};

/// One turn of a chat that remembers. `history` holds all that has been said so far.
fn turn(model: &dyn Model, history: &mut Vec<Message>, text: &str) -> Result<String> {
    history.push(Message::new(Role::User, text));
    let answer = model.ask(history.clone())?;
    history.push(Message::new(Role::Assistant, answer.clone()));
    Ok(answer)
}

mod checks;
