//! Lesson 9's solution.

#[derive(Debug, PartialEq)]
enum Next {
    /// Run the tool with this name.
    Act(String),
    Answer(String),
    AskAgain,
}

/// What to do about a reply. Here labels are undecorated, and an answer is one line.
fn decide(reply: &str) -> Next {
    for line in reply.lines() {
        if let Some(name) = line.strip_prefix("Action:") {
            return Next::Act(name.trim().to_string());
        }
        if let Some(answer) = line.strip_prefix("Final Answer:") {
            return Next::Answer(answer.trim().to_string());
        }
        if line.starts_with("Observation:") {
            return Next::AskAgain;
        }
    }
    Next::AskAgain
}

mod checks;
