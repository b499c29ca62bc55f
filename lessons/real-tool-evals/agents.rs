//! The agent with the tools of lessons 15 to 21.

#[path = "../21-mcp/server.rs"]
mod stockroom;

use lesson_common::StopFlag;
use lesson_kit::{Received, Response, Server};
use lesson_mcp::ServerSettings;
use miniagent::{Agent, Config, Model, Result, config::standard_agent, console::show, json};
use std::sync::{Arc, LazyLock, Once};

const DELIVERY: &str = "<h1>Delivery terms</h1><p>Delivery is free from 35 kg.</p>";
const ORDER: &str =
    "<button onclick=\"this.after(' Your quote: ' + 42 * 34)\">Get a quote</button>";

/// Every tool, with the web and the MCP servers that the settings name. Nobody is asked to approve.
pub fn agent(config: &Config, model: Arc<dyn Model>) -> Result<Agent> {
    static FIRST: Once = Once::new();
    let mut agent = standard_agent(config, model)?;
    let (jail, stop) = (config.jail()?, StopFlag::default());
    lesson_workspace::add_tools(&mut agent.tools, &jail);
    let sandbox = lesson_shell::add_tools(&mut agent.tools, config, &stop)?.sandbox();
    FIRST.call_once(|| show("Sandbox", &sandbox.to_string()));
    lesson_documents::add_tools(&mut agent.tools, &jail);
    agent.tools.by_name.remove("read_document"); // the cases name the reader of each format
    lesson_retrieval::add_tools(&mut agent.tools, &jail, None);
    lesson_web::add_tools(&mut agent.tools, config, &stop)?;
    let mut warnings = lesson_skills::install(&mut agent, &jail);
    warnings.extend(lesson_mcp::add_tools(&mut agent.tools, config, &stop)?);
    warnings.iter().for_each(|warning| show("Warning", warning));
    Ok(agent)
}

/// The same agent for our own cases. The real web changes from day to day and a score must not, so
/// its web is one small site on this computer, and its MCP server is lesson 21's stockroom.
pub fn agent_in_a_fixed_world(config: &Config, model: Arc<dyn Model>) -> Result<Agent> {
    static SITE: LazyLock<Server> = LazyLock::new(|| Server::start(supplier));
    let mut config = config.clone();
    config.set("SEARXNG_URL", &SITE.url);
    config.set("WEB_ALLOW", SITE.url.trim_start_matches("http://"));
    config.set("WEB_SCOPE", "listed");
    config.set("TAVILY_API_KEY", "");
    config.set("MCP_CONFIG", "");
    let mut agent = agent(&config, model)?;
    agent.system_prompt = format!("Our supplier's site is {}\n{}", SITE.url, agent.system_prompt);

    let this_program = std::env::current_exe()?;
    let settings = ServerSettings::new("shop", &this_program.to_string_lossy(), &["--serve"]);
    lesson_mcp::Server::start(settings, &StopFlag::default())?.add_tools(&mut agent.tools)?;
    Ok(agent)
}

/// Call it first in `main`. Started with `--serve`, this program is the stockroom, and no more.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_some_and(|first| first == "--serve") {
        std::process::exit(if stockroom::serve(false).is_ok() { 0 } else { 1 });
    }
}

fn supplier(request: &Received) -> Response {
    let page = |html: &str| Response::new(200, html).header("Content-Type", "text/html");
    match request.path.split('?').next().unwrap_or_default() {
        "/delivery" => page(DELIVERY),
        "/order" => page(ORDER),
        "/search" => {
            let host = request.headers.get("host").cloned().unwrap_or_default();
            let url = format!("http://{host}/delivery");
            let result = json!({"title": "Delivery terms", "url": url, "content": "For shops."});
            Response::json(200, &json!({"results": [result]}))
        }
        _ => Response::new(404, "There is no such page."),
    }
}
