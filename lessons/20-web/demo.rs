mod sites;

use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_streaming::{CtrlC, StopFlag};
use lesson_web::{add_tools, find_chromium};
use miniagent::console::{report, show};
use miniagent::{Config, Reply, Result, json};
use std::process::ExitCode;

fn main() -> ExitCode {
    let about = "With it, adds fetch_page, browser, and search by TAVILY_API_KEY or SEARXNG_URL.\n\
        Other settings: WEB_ALLOW, WEB_SCOPE, WEB_TIMEOUT, CHROMIUM_PATH.";
    Lesson::new(20, about).start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let (mut agent, stop) = (lesson.agent(lesson.client()?)?, StopFlag::default());
    let known = add_tools(&mut agent.tools, &lesson.config, &stop)?;
    agent.hooks.push(Box::new(known));
    if let Err(advice) = find_chromium(&lesson.config) {
        show("Warning", &advice.to_string());
    }
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    agent.hooks.push(Box::new(approval));
    stop.attach(&mut agent);
    let ctrl_c = CtrlC::catch(&stop)?;
    lesson.chat_with(&mut agent, |agent, task| ctrl_c.turn(|| report(&agent.run(task))))
}

fn demo(lesson: &Lesson) -> Result<()> {
    let register = sites::register();
    let supplier = sites::supplier(&register.url);
    let mut config = lesson.config.clone();
    config.set("SEARXNG_URL", &sites::search(&supplier.url).url);
    // The supplier stands for the public web. Nothing else may be reached.
    config.set("WEB_ALLOW", &supplier.url);
    config.set("WEB_SCOPE", "listed");
    let page = |path: &str| format!("{}{path}", supplier.url);

    heading("A plain GET of the supplier's special offer");
    let http: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    println!("{}", http.get(page("/offer")).call()?.body_mut().read_to_string()?);

    heading("Search, then fetch");
    let script = vec![
        call("searxng_search", json!({"query": "sencha wholesale"})),
        call("fetch_page", json!({"url": page("/")})),
        call("fetch_page", json!({"url": page("/offer")})),
        say("Sencha is £38 a kilo. I was not allowed to follow the special offer."),
    ];
    let before = register.received().len();
    run(lesson, &config, script, "What does sencha cost wholesale? Is there an offer?")?;
    println!(
        "Requests from the agent that reached the register: {}",
        register.received().len() - before
    );

    heading("A page that needs a browser");
    if let Some(path) = std::env::var_os("CHROMIUM_PATH") {
        config.set("CHROMIUM_PATH", &path.to_string_lossy());
    }
    let mut script = vec![call("fetch_page", json!({"url": page("/quote")}))];
    match find_chromium(&config) {
        Ok(_) => script.extend([
            call("browser", json!({"action": "open", "url": page("/quote")})),
            call("browser", json!({"action": "type", "element": 1, "text": "3"})),
            call("browser", json!({"action": "click", "element": 2})),
            call("browser", json!({"action": "screenshot", "path": "quote.png"})),
            say("What the quote page said is above."),
        ]),
        Err(advice) => script.push(say(&format!("That page needs a browser. {advice}."))),
    }
    run(lesson, &config, script, "Get a quote for 3 kilos.")
}

fn run(lesson: &Lesson, config: &Config, script: Vec<Reply>, task: &str) -> Result<()> {
    let mut agent = lesson.agent(Scripted::new(script))?;
    add_tools(&mut agent.tools, config, &StopFlag::default())?;
    show_turn(&mut agent, task);
    Ok(())
}
