//! A stand-in for `--demo`. It is a few rules, not a language model.

use crate::{Message, Model, OnText, Reply, Request, Result, Role, ToolCall, Value, json};

/// The one sentence that it knows, in English or Chinese.
const TASK: &str = r"(?ix)
    ^ (?: compute | calculate | what\ is | 请?(?:帮我)?计算 )? \s*
    (?<sum> (?: [a-z][a-z0-9]*\( | pi | [-+*/^%×÷()（）.,0-9e\s] )+? )      # the sum
    [\s,，]* (?: and | then | 然后 | 并 | \s )*
    (?: (?: (?:write|save)\ [a-z\ ]*?\b(?:to|into|in|as)\s | 写入 ) \s*
        (?<file> \S+? ) )? [.?!。？]* $                                    # and perhaps a file";
const HELP: &str = "I am a stand-in, and only do sums. Try: Compute 6*7 and write it to sum.txt";

/// It is a `Model` like any other, so the loop cannot tell it from a real one.
pub struct DemoModel;

impl Model for DemoModel {
    /// Like a real model it keeps nothing. The messages show how far it has got.
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        // The current turn is all from the last question on.
        let start = request.messages.iter().rposition(|message| message.role == Role::User);
        let turn = &request.messages[start.ok_or("there is no question")?..];

        // `captures` finds the named parts of the pattern: `sum`, and perhaps `file`.
        let Some(task) = regex::Regex::new(TASK)?.captures(&turn[0].content) else {
            return Ok(say(HELP));
        };
        let sum = &task["sum"];

        // After the question, each step adds two messages: a call and its result.
        let steps_done = turn.len() / 2;
        let last = &turn[turn.len() - 1].content;
        if steps_done == 0 {
            return Ok(call("calculator", json!({"expression": sum})));
        }
        // A real model might try another way. The stand-in only passes the error on.
        if last.starts_with("Error:") {
            return Ok(say(last));
        }

        // With no file to write, the calculator's result is the answer.
        let Some(file) = task.name("file").map(|file| file.as_str()) else {
            return Ok(say(&format!("{sum} = {last}")));
        };
        if steps_done == 1 {
            return Ok(call("write_file", json!({"path": file, "content": last})));
        }
        Ok(say(&format!("{sum} = {}, written to {file}", turn[2].content)))
    }
}

/// A reply in words. The loop takes it as the answer.
pub fn say(text: &str) -> Reply {
    Reply::new(Message::new(Role::Assistant, text))
}

/// A reply with one tool call. The loop runs the call, and asks again.
pub fn call(name: &str, arguments: Value) -> Reply {
    let mut reply = say("");
    reply.message.tool_calls.push(ToolCall::new(name, arguments));
    reply
}
