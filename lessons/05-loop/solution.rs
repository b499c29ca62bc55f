//! Lesson 5's solution.

use miniagent::{Message, Model, Outcome, Registry, Request, Result, Role, executor::run_call};

/// A whole agent. It asks the model at most `max_steps` times.
pub fn run(model: &dyn Model, tools: &Registry, task: &str, max_steps: usize) -> Result<Outcome> {
    let mut messages = vec![Message::new(Role::User, task)];

    for _ in 0..max_steps {
        let request = Request { messages: messages.clone(), tools: tools.specs() };
        let reply = model.chat(&request, &mut |_| Ok(()))?.message;
        if reply.tool_calls.is_empty() {
            return Ok(Outcome::Answered(reply.content));
        }

        messages.push(reply.clone());
        for call in &reply.tool_calls {
            let observation = run_call(tools, call);
            messages.push(Message::tool_result(call, &observation.text));
        }
    }
    Ok(Outcome::StepLimit(max_steps))
}

#[cfg(test)]
mod checks;
