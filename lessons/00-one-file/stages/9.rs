//! Lesson 0 after stage 9: it runs a command, if the user agrees.

use serde_json::{Value, json};
use std::{env, error::Error, fs, io, path::PathBuf, process::Command};

/// A confused model can call tools without end, so the loop has a bound.
const MAX_STEPS: usize = 10;

pub fn main() -> Result<(), Box<dyn Error>> {
    let prompt = "You are the assistant of Fern Tea, a tea shop.";
    let mut messages = vec![json!({"role": "system", "content": prompt})];

    while let Some(question) = read_line() {
        messages.push(json!({"role": "user", "content": question}));
        answer(&mut messages)?;
    }
    Ok(())
}

/// The user's next line, or `None` at the end of the input.
fn read_line() -> Option<String> {
    io::stdin().lines().next()?.ok()
}

/// Answers the question at the end of `messages`.
fn answer(messages: &mut Vec<Value>) -> Result<(), Box<dyn Error>> {
    for _ in 0..MAX_STEPS {
        let reply = ask(messages)?;
        messages.push(reply.clone());

        let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
        if calls.is_empty() {
            println!("{}", reply["content"].as_str().unwrap_or_default());
            return Ok(());
        }

        for call in calls {
            let name = call["function"]["name"].as_str().unwrap_or_default();
            let arguments = call["function"]["arguments"].as_str().unwrap_or_default();
            println!("[Act] {name}({arguments})");

            // The model reads the error, and can try something else.
            let result = match run_tool(name, arguments) {
                Ok(text) => text,
                Err(error) => format!("Error: {error}"),
            };
            messages.push(json!({"role": "tool", "tool_call_id": call["id"], "content": result}));
        }
    }

    println!("No answer after {MAX_STEPS} steps.");
    Ok(())
}

/// Posts the messages, and returns the model's message.
fn ask(messages: &[Value]) -> Result<Value, Box<dyn Error>> {
    // Some servers need fields of their own, so the body starts with those.
    let extra = env::var("LLM_EXTRA_BODY").unwrap_or("{}".to_string());
    let mut body: Value = serde_json::from_str(&extra)?;
    body["model"] = json!(env::var("LLM_MODEL")?);
    body["messages"] = json!(messages);
    body["tools"] = tools();

    let key = env::var("LLM_API_KEY")?;
    let request = ureq::post(env::var("LLM_URL")?)
        .header("Authorization", format!("Bearer {key}"))
        .header("Content-Type", "application/json");
    // When a server refuses, its text says why. This setting lets us read that text.
    let request = request.config().http_status_as_error(false).build();
    let text = request.send(body.to_string())?.body_mut().read_to_string()?;

    let response: Value = serde_json::from_str(&text).unwrap_or_default();
    let reply = response["choices"][0]["message"].clone();
    if reply.is_null() {
        eprintln!("{text}");
        return Err("the server sent no message".into());
    }
    Ok(reply)
}

/// One row of the table of tools.
struct Tool {
    name: &'static str,
    description: &'static str,
    /// The names of its arguments. Each argument is text.
    arguments: &'static [&'static str],
    run: fn(&Value) -> Result<String, Box<dyn Error>>,
}

const TOOLS: &[Tool] = &[
    Tool {
        name: "read_file",
        description: "Read a text file.",
        arguments: &["path"],
        run: read_file,
    },
    Tool {
        name: "list_files",
        description: "List the files in a folder.",
        arguments: &["path"],
        run: list_files,
    },
    Tool {
        name: "edit_file",
        description: "Change a file: replace old_text, copied exactly, with new_text.",
        arguments: &["path", "old_text", "new_text"],
        run: edit_file,
    },
    Tool {
        name: "run_command",
        description: "Run a command, and return its output. Quotes and pipes do not work.",
        arguments: &["command"],
        run: run_command,
    },
];

/// What the model is told about our tools.
fn tools() -> Value {
    let mut list = Vec::new();
    for tool in TOOLS {
        let mut properties = json!({});
        for name in tool.arguments {
            properties[name] = json!({"type": "string"});
        }
        let function = json!({
            "name": tool.name,
            "description": tool.description,
            "parameters": {"type": "object", "properties": properties, "required": tool.arguments}
        });
        list.push(json!({"type": "function", "function": function}));
    }
    json!(list)
}

/// Runs the tool that the model named.
fn run_tool(name: &str, arguments: &str) -> Result<String, Box<dyn Error>> {
    let arguments: Value = serde_json::from_str(arguments)?;
    let mut names = Vec::new();
    for tool in TOOLS {
        if tool.name == name {
            return (tool.run)(&arguments);
        }
        names.push(tool.name);
    }
    Err(format!("no tool is named {name}. Use one of {names:?}").into())
}

/// The text of one argument.
fn text(arguments: &Value, name: &str) -> Result<String, Box<dyn Error>> {
    let text = arguments[name].as_str().ok_or(format!("give `{name}` as text"))?;
    Ok(text.to_string())
}

/// The argument `path`, if it leads to something inside the current folder.
fn safe_path(arguments: &Value) -> Result<PathBuf, Box<dyn Error>> {
    // `canonicalize` follows every `..` and every link, and gives the real place.
    let folder = fs::canonicalize(".")?;
    let path = fs::canonicalize(text(arguments, "path")?)?;
    if !path.starts_with(folder) {
        return Err("that path is outside the folder. Use list_files to see what is inside".into());
    }
    Ok(path)
}

fn read_file(arguments: &Value) -> Result<String, Box<dyn Error>> {
    let path = safe_path(arguments)?;
    Ok(fs::read_to_string(path)?)
}

fn list_files(arguments: &Value) -> Result<String, Box<dyn Error>> {
    let path = safe_path(arguments)?;
    let mut names = Vec::new();
    for entry in fs::read_dir(path)? {
        names.push(entry?.file_name().display().to_string());
    }
    names.sort();
    Ok(names.join(", "))
}

fn edit_file(arguments: &Value) -> Result<String, Box<dyn Error>> {
    let path = safe_path(arguments)?;
    let old = text(arguments, "old_text")?;
    let new = text(arguments, "new_text")?;
    let content = fs::read_to_string(&path)?;

    // The model reads these errors, so each one says what to do next.
    let count = content.matches(&old).count();
    if count == 0 {
        return Err("old_text is not in the file. Read the file, and copy the text exactly".into());
    }
    if count > 1 {
        return Err(format!("old_text is in {count} places. Give more text around it").into());
    }
    if old == new {
        return Err("nothing would change. Put the corrected text in new_text".into());
    }

    fs::write(&path, content.replace(&old, &new))?;
    Ok("The file was changed.".to_string())
}

fn run_command(arguments: &Value) -> Result<String, Box<dyn Error>> {
    let command = text(arguments, "command")?;
    let mut words = command.split_whitespace();
    let program = words.next().ok_or("the command is empty")?;

    // Only a clear yes counts. The end of the input is a no.
    println!("Run {command:?}? Type y or n.");
    if read_line().unwrap_or_default().trim() != "y" {
        return Err("the user said no. Do not try it again".into());
    }

    // The command does not need our key, and could show it to the model.
    let output = Command::new(program).args(words).env_remove("LLM_API_KEY").output()?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    let report = format!("{stderr}{stdout}{}", output.status);
    println!("{report}");
    Ok(report)
}
