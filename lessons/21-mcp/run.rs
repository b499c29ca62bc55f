//! Connects an agent to the stockroom through your client: `cargo lesson run 21`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod server;

use learner::{Client, RemoteTool};
use lesson_common::{lock, process::Process};
use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use miniagent::{Agent, Reply, Request, Result, Role, console::show, json};
use std::io::BufReader;
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Arc, Mutex};

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == "--serve") {
        return if server::serve(true).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    Lesson::new(21, "The agent reaches the stockroom through your client.").start_run(offline, live)
}

/// Starts the server, and adds its tools. The server runs until the result is dropped.
fn connect(agent: &mut Agent) -> Result<Process> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--serve").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = Process::spawn(command)?;
    let from_server = Box::new(BufReader::new(server.stdout.take().ok_or("no stdout")?));
    let to_server = Box::new(server.stdin.take().ok_or("no stdin")?);
    let mut client = Client { from_server, to_server, last_id: 0 };

    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {},
        "clientInfo": {"name": "exercise", "version": "1"}});
    client.request("initialize", hello)?;
    client.send(json!({"method": "notifications/initialized"}))?;

    let client = Arc::new(Mutex::new(client));
    let list = lock(&client).request("tools/list", json!({}))?;
    for entry in list["tools"].as_array().ok_or("`request` did not return the list of tools")? {
        let remote_name = entry["name"].as_str().unwrap_or_default().to_string();
        let name = remote_name.replace('.', "_");
        show("Tool", &name);
        let spec = json!({"name": name, "description": entry["description"],
            "parameters": entry["inputSchema"]});
        agent.tools.add(RemoteTool { client: client.clone(), remote_name, spec });
    }
    Ok(server)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    let _server = connect(&mut agent)?;
    lesson.chat(&mut agent)
}

fn offline(lesson: &Lesson) -> Result<()> {
    lesson.refuse_task()?;
    let mut agent = lesson.agent(Scripted::from_fn(script))?;
    let _server = connect(&mut agent)?;
    show_turn(&mut agent, "How much green tea do we have?");
    Ok(())
}

/// Asks for the wrong tea at first, and corrects itself if the server's error reaches it.
fn script(request: &Request) -> Result<Reply> {
    let results = request.messages.iter().filter(|message| message.role == Role::Tool);
    let results: Vec<&str> = results.map(|message| message.content.as_str()).collect();

    Ok(match results.as_slice() {
        [] => call("stock_count", json!({"tea": "green"})),
        [error] if error.contains("sencha") => call("stock_count", json!({"tea": "sencha"})),
        [.., last] => say(&format!("The stockroom says: {last}")),
    })
}
