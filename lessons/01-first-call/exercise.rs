//! Lesson 1: make a chat that remembers. Check it with `cargo lesson check 1`.

use miniagent::{Message, Model, Result, Role};

/// One turn of a chat that remembers. `history` holds all that has been said so far.
#[allow(unused_variables, clippy::ptr_arg)] // only until you use `history`
fn turn(model: &dyn Model, history: &mut Vec<Message>, text: &str) -> Result<String> {
    // TODO: this sends the question alone, so the model forgets. Add the question to `history`,
    // send all of `history`, and then add the model's answer to it too.
    let answer = model.ask(vec![Message::new(Role::User, text)])?;
    Ok(answer)
}

mod checks;
