//! Scores the words of the `stock` tool. The model gets six questions, each in a new
//! conversation. We look at its first reply, and run none of its calls.

use miniagent::console::{print_answer, show};
use miniagent::model::http::Failure;
use miniagent::{Agent, Message, Request, Result, Role, ToolCall};

/// Each question, and the tea to ask `stock` about. The last one needs another tool.
/// Without it, "Use this tool for everything" would be a perfect description.
const QUESTIONS: [(&str, Option<&str>); 6] = [
    ("How many tins of sencha do we have?", Some("sencha")),
    ("Is there any oolong left?", Some("oolong")),
    ("Have we run out of jasmine?", Some("jasmine")),
    ("A customer wants 5 tins of sencha. Do we have enough?", Some("sencha")),
    ("Count the jasmine on the shelf.", Some("jasmine")),
    ("What does suppliers.csv say about oolong?", None),
];

/// Prints each question with the model's choice. Returns how many choices were right.
pub fn score(agent: &Agent) -> Result<usize> {
    let mut right = 0;
    for (question, tea) in QUESTIONS {
        let system = Message::new(Role::System, &agent.system_prompt);
        let messages = vec![system, Message::new(Role::User, question)];
        let request = Request { messages, tools: agent.tools.specs() };
        let reply = match agent.model.chat(&request, &mut |_| Ok(())) {
            Ok(reply) => reply.message,
            // A server that fails says nothing about your words, so there is no score.
            Err(error) if error.is::<Failure>() => return Err(error),
            Err(error) => Message::new(Role::Assistant, error.to_string()),
        };

        let call = reply.tool_calls.first();
        let choice = call.map_or(format!("no call: {}", reply.content), on_one_line);
        if call.is_some_and(|call| is_right(call, tea)) {
            right += 1;
            show("Right", &format!("{question} -> {choice}"));
        } else {
            show("Wrong", &format!("{question} -> {choice}"));
        }
    }
    print_answer(&format!("Score: {right} of {}", QUESTIONS.len()));
    Ok(right)
}

/// A model may spread its arguments over several lines.
fn on_one_line(call: &ToolCall) -> String {
    call.summary().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_right(call: &ToolCall, tea: Option<&str>) -> bool {
    let Some(tea) = tea else {
        return call.function.name == "read_file";
    };
    let args = call.arguments().unwrap_or_default();
    let asked_for = args["tea"].as_str().unwrap_or_default();
    call.function.name == "stock" && asked_for.to_lowercase() == tea
}
