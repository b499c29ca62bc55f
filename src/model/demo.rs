//! A stand-in for `--demo`. It is a few rules, not a language model, and the loop cannot tell.

use crate::{Message, Model, OnText, Reply, Request, Result, Role, ToolCall, json};

/// The one sentence that it knows, in English or Chinese: a sum, and perhaps a file for the result.
const TASK: &str = r"(?ix)^ (?:compute|calculate|what\ is|请?(?:帮我)?计算)? \s*
    (?<sum> (?:[a-z][a-z0-9]*\(|pi|[-+*/^%×÷()（）.,0-9e\s])+? ) [\s,，]* (?:and|then|然后|并|\s)*
    (?: (?:(?:write|save)\ [a-z\ ]*?\b(?:to|into|in|as)\s | 写入) \s* (?<file> \S+? ) )? [.?!。？]* $";
const HELP: &str = "I am a stand-in, and only do sums. Try: Compute 6*7 and write it to sum.txt";

pub struct DemoModel;

impl Model for DemoModel {
    fn chat(&self, request: &Request, _on_text: OnText) -> Result<Reply> {
        let say = |text: &str| Ok(Reply::new(Message::new(Role::Assistant, text)));
        let call = |name, arguments| {
            let tool_calls = vec![ToolCall::new(name, arguments)];
            Ok(Reply::new(Message { tool_calls, ..Message::new(Role::Assistant, "") }))
        };
        // Like a real model it keeps nothing, and reads from the messages how far it has got.
        let start = request.messages.iter().rposition(|message| message.role == Role::User);
        let turn = &request.messages[start.ok_or("there is no question")?..];
        let pattern = regex::Regex::new(TASK)?;
        let Some(task) = pattern.captures(&turn[0].content) else { return say(HELP) };
        let (sum, file) = (&task["sum"], task.name("file").map(|file| file.as_str()));
        let write = |file, text| json!({"action": "write", "filename": file, "content": text});
        // After the question, each step adds two messages: a call and its result.
        match (turn, file) {
            ([_], _) => call("calculator", json!({"expression": sum})),
            ([.., last], _) if last.content.starts_with("Error:") => say(&last.content),
            ([_, _, value], Some(file)) => call("file_io", write(file, &value.content)),
            (_, Some(file)) => say(&format!("{sum} = {}, written to {file}", turn[2].content)),
            (_, None) => say(&format!("{sum} = {}", turn[2].content)),
        }
    }
}
