use lesson_budgets::Budget;
use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say};
use lesson_streaming::{CtrlC, StopFlag, Streaming};
use lesson_subagents::{Child, Inheritance, Progress, Subagents, is_notice};
use miniagent::console::{report, show};
use miniagent::{Agent, Config, Event, Jail, Model, Reply, Request, Result, Role, json};
use miniagent::{config::standard_agent, model::client::Client};
use std::{fs, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(22, "With it, the agent can hand work to subagents.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let rules = Inheritance {
        workspace: lesson.config.jail()?,
        stop: StopFlag::default(),
        approval: if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() },
        budget: Budget::from_config(&lesson.config)?,
    };
    let (config, client) = (lesson.config.clone(), Client::new(&lesson.config)?);
    let mut agent = lesson.agent(Arc::new(Streaming::new(client.clone(), rules.stop.clone())))?;
    let build = move |folder: &Jail, stop: &StopFlag| {
        child_agent(&config, folder, Arc::new(Streaming::new(client.clone(), stop.clone())))
    };
    let one_shot = lesson.task.is_some() && !lesson.has("-i");
    // In a chat, a child's news would land in the middle of what the user is typing.
    let watch = if one_shot { show_progress } else { |_: &Child, _: Progress| Ok(()) };
    let subagents = Subagents::new(rules.clone(), build, watch);
    subagents.attach(&mut agent);
    rules.budget.attach(&mut agent);
    rules.stop.attach(&mut agent);
    agent.hooks.push(Box::new(rules.approval));

    let ctrl_c = CtrlC::catch(&rules.stop)?;
    let status = lesson.chat_with(&mut agent, |agent, task| {
        ctrl_c.turn(|| {
            let mut status = report(&subagents.turn(agent, task));
            while one_shot && let Some(notice) = subagents.wait_for_notice() {
                status = report(&subagents.resume(agent, &notice));
            }
            status
        })
    });
    subagents.shut_down();
    status
}

/// The standard agent, in the child's folder and with no saved history.
fn child_agent(config: &Config, folder: &Jail, model: Arc<dyn Model>) -> Result<Agent> {
    let mut config = config.clone();
    config.set("FILE_BASE_DIR", &folder.root.to_string_lossy());
    config.set("MEMORY_PATH", "");
    standard_agent(&config, model)
}

fn show_progress(child: &Child, progress: Progress) -> Result<()> {
    match progress {
        Progress::Event(Event::Call(call)) => show(&child.task_id, &call.summary()),
        Progress::Ended => show(&child.task_id, &format!("ended: {:?}", child.phase)),
        _ => {}
    }
    Ok(())
}

fn demo(lesson: &Lesson) -> Result<()> {
    let workspace = lesson.config.jail()?;
    let orders = (1..=400).map(|order| format!("{order},jasmine,{}\n", order % 5 + 1));
    fs::write(workspace.root.join("orders.csv"), orders.collect::<String>())?;

    heading("One agent does its own reading");
    let mut alone = standard_agent(&lesson.config, Scripted::from_fn(child_script))?;
    eprintln!("You> How many tins are in orders.csv?");
    report(&alone.run("How many tins are in orders.csv?"));
    show_size(&alone);

    let (stop, approval, budget) = (StopFlag::default(), Approval::nobody(), Budget::default());
    let config = lesson.config.clone();
    let subagents = Subagents::new(
        Inheritance { workspace, stop, approval: approval.clone(), budget },
        move |folder, _| child_agent(&config, folder, Scripted::from_fn(child_script)),
        |_, _| Ok(()),
    );
    let mut parent = lesson.agent(Scripted::from_fn(parent_script))?;
    subagents.attach(&mut parent);
    parent.hooks.push(Box::new(approval));

    heading("A subagent does the reading");
    eprintln!("You> How many tins are in orders.csv?");
    report(&subagents.turn(&mut parent, "How many tins are in orders.csv?"));
    show_size(&parent);

    heading("Nobody waits, and the child wants to write");
    eprintln!("You> Draft a price list in the background.");
    report(&subagents.turn(&mut parent, "Draft a price list in the background."));
    while let Some(notice) = subagents.wait_for_notice() {
        show("Resume", &notice);
        report(&subagents.resume(&mut parent, &notice));
    }
    Ok(())
}

fn show_size(agent: &Agent) {
    let bytes = json!(agent.memory.messages).to_string().len();
    show("Memory", &format!("{bytes} bytes, to be sent again with every later question"));
}

fn parent_script(request: &Request) -> Result<Reply> {
    let last = &request.messages.last().ok_or("an empty request")?.content;
    Ok(if last.starts_with("How many") {
        call("spawn", json!({"task": last, "label": "tins", "files": ["orders.csv"]}))
    } else if last.starts_with("Draft") {
        call("spawn", json!({"task": "Write prices.md", "label": "prices"}))
    } else if last.starts_with("Started sub-1") {
        call("subagent_wait", json!({"task_id": "sub-1"}))
    } else if last.starts_with("Started") {
        say("I have started on it.")
    } else if is_notice(last) && last.contains("could not") {
        say("The subagent was not allowed to write. Shall I write the list myself?")
    } else {
        say(last.rsplit(": ").next().unwrap_or_default())
    })
}

fn child_script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("an empty request")?;
    let write = json!({"action": "write", "filename": "prices.md", "content": "Jasmine 8.50"});
    let tins = last.content.lines().filter_map(|row| row.rsplit(',').next()?.parse::<u32>().ok());
    Ok(match last.role {
        Role::User if last.content.starts_with("Write") => call("file_io", write),
        Role::User => call("file_io", json!({"action": "read", "filename": "orders.csv"})),
        _ if last.content.starts_with("Error:") => say("I could not write prices.md."),
        _ if last.content.starts_with("Done:") => say("I wrote prices.md."),
        _ => say(&format!("{} tins.", tins.sum::<u32>())),
    })
}
