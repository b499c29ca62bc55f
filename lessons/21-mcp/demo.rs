mod server;

use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_mcp::{Server, ServerSettings, add_tools};
use lesson_streaming::{CtrlC, StopFlag};
use miniagent::console::{report, show};
use miniagent::{Agent, Config, Registry, Result, Value, json};
use std::io::{BufRead, Write};
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|first| first == "--serve") {
        let old = arguments.get(2).is_some_and(|second| second == "old");
        return if server::serve(old).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let about = "With it, adds the tools of the servers in MCP_CONFIG,\n\
        or else of the demo's stockroom. Other settings: MCP_CALL_TIMEOUT, MCP_SHOW_WIRE.";
    Lesson::new(21, about).start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let (mut agent, stop) = (lesson.agent(lesson.client()?)?, StopFlag::default());
    let config = match lesson.config.get("MCP_CONFIG") {
        Some(_) => lesson.config.clone(),
        None => with_stockroom(lesson)?,
    };
    connect(&mut agent, &config, &stop)?;
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    agent.hooks.push(Box::new(approval));
    stop.attach(&mut agent);
    let ctrl_c = CtrlC::catch(&stop)?;
    lesson.chat_with(&mut agent, |agent, task| ctrl_c.turn(|| report(&agent.run(task))))
}

fn demo(lesson: &Lesson) -> Result<()> {
    heading("A client that takes the next line for its answer");
    naive_client()?;

    heading("A current server, line by line");
    count_sencha(&["--serve"])?;

    heading("An older server");
    count_sencha(&["--serve", "old"])?;

    heading("In the agent");
    let mut agent = lesson.agent(Scripted::new([
        call("mcp_shop_stock_count", json!({"tea": "green"})),
        call("mcp_shop_label_print", json!({})),
        call("mcp_shop_stock_count", json!({"tea": "sencha"})),
        say("We have 12 tins of sencha. The labels may not have printed."),
    ]))?;
    connect(&mut agent, &with_stockroom(lesson)?, &StopFlag::default())?;
    show_turn(&mut agent, "Count the green tea and print the shelf labels.");
    Ok(())
}

fn connect(agent: &mut Agent, config: &Config, stop: &StopFlag) -> Result<()> {
    for warning in add_tools(&mut agent.tools, config, stop)? {
        show("Warning", &warning);
    }
    for name in agent.tools.by_name.keys().filter(|name| name.starts_with("mcp_")) {
        show("Tool", name);
    }
    Ok(())
}

/// Writes the file that a user would write, naming this very program as the server.
fn with_stockroom(lesson: &Lesson) -> Result<Config> {
    let shop = json!({"command": this_program()?, "args": ["--serve"], "trusted": true});
    let path = lesson.folder.join(".stockroom.json");
    std::fs::write(&path, json!({"mcpServers": {"shop": shop}}).to_string())?;
    let mut config = lesson.config.clone();
    config.set("MCP_CONFIG", &path.to_string_lossy());
    Ok(config)
}

fn naive_client() -> Result<()> {
    let mut command = Command::new(this_program()?);
    command.args(["--serve", "old"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = command.spawn()?;
    let params = json!({"name": "stock.count", "arguments": {"tea": "sencha"}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    writeln!(server.stdin.take().ok_or("the server has no stdin")?, "{request}")?;
    let line = server.wait_with_output()?.stdout.lines().next().ok_or("it said nothing")??;
    println!("--> {request}\n<-- {line}");
    println!("The result: {}", line.parse::<Value>()?["result"]);
    Ok(())
}

/// One call with no agent and no model, printing all that passes.
fn count_sencha(args: &[&str]) -> Result<()> {
    let mut settings = ServerSettings::new("shop", &this_program()?, args);
    settings.show_wire = true;
    settings.probe_timeout = settings.timeout; // ours always answers, however busy the computer is
    let mut tools = Registry::default();
    Server::start(settings, &StopFlag::default())?.add_tools(&mut tools)?;
    println!("{}", tools.find("mcp_shop_stock_count")?.call(&json!({"tea": "sencha"}))?);
    Ok(())
}

fn this_program() -> Result<String> {
    Ok(std::env::current_exe()?.to_string_lossy().into_owned())
}
