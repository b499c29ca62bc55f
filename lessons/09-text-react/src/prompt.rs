//! What the model is told.

use miniagent::Value;

const FORMAT: &str = "To use a tool, write these three lines and then stop:
Thought: why you need it
Action: the tool's name
Action Input: its arguments, as one JSON object

The result will come back as an Observation. Never write one yourself.
When you can answer, or need no tool, write:
Thought: why you are done
Final Answer: your answer for the user";

pub(crate) fn reminder(problem: &str) -> String {
    format!("I could not use that: {problem}. Try again.\n\n{FORMAT}")
}

pub(crate) fn instructions(tools: &[Value]) -> String {
    let tools: Vec<String> = tools.iter().map(ToString::to_string).collect();
    format!("Your tools:\n{}\n\n{FORMAT}", tools.join("\n"))
}
