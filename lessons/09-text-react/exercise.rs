//! Lesson 9: believe only what the model can know. Check it with `cargo lesson check 9`.

#[derive(Debug, PartialEq)]
enum Next {
    /// Run the tool with this name.
    Act(String),
    Answer(String),
    AskAgain,
}

/// What to do about a reply. Here labels are undecorated, and an answer is one line.
fn decide(reply: &str) -> Next {
    // TODO: this takes any Final Answer, even one that rests on an invented result.
    // Go through the lines in order, and let the first of these labels decide:
    // `Action:` is `Act`, `Final Answer:` is `Answer`, and `Observation:` is `AskAgain`.
    if let Some((_, answer)) = reply.split_once("Final Answer:") {
        return Next::Answer(answer.trim().to_string());
    }
    for line in reply.lines() {
        if let Some(name) = line.strip_prefix("Action:") {
            return Next::Act(name.trim().to_string());
        }
    }
    Next::AskAgain
}

mod checks;
