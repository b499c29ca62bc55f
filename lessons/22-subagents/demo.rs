mod shop;

use lesson_budgets::Budget;
use lesson_common::lock;
use lesson_jail::{Answer, Approval, Question, ask_at_terminal};
use lesson_kit::{Lesson, Scripted, call, heading, say};
use lesson_streaming::{CtrlC, StopFlag, Streaming};
use lesson_subagents::{Inheritance, Progress, Subagents, is_notice};
use miniagent::config::standard_agent;
use miniagent::console::{report, show};
use miniagent::{Agent, Client, Config, Jail, Model, Reply, Request, Result, Role, json};
use shop::{QUESTION, count_tins, show_size};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

fn main() -> ExitCode {
    Lesson::new(22, "With it, the agent can give work to subagents.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    // Several agents may have a question at once, so they take turns at the keyboard.
    let keyboard = Mutex::new(());
    let ask = Approval::new(move |question| {
        let _turn = lock(&keyboard);
        if question.is_withdrawn() { Ok(Answer::No) } else { ask_at_terminal(question) }
    });
    let rules = Inheritance {
        workspace: lesson.config.jail()?,
        stop: StopFlag::default(),
        approval: if lesson.has("--yes") { Approval::yes() } else { ask },
        budget: Budget::from_config(&lesson.config)?,
    };
    let client = Client::new(&lesson.config)?;
    let mut agent = lesson.agent(Arc::new(Streaming::new(client.clone(), rules.stop.clone())))?;

    let config = lesson.config.clone();
    let build = move |folder: &Jail, stop: &StopFlag| {
        child_agent(&config, folder, Arc::new(Streaming::new(client.clone(), stop.clone())))
    };
    let subagents = Subagents::new(rules.clone(), build, |child, progress| {
        if let Progress::Ended = progress {
            show(&child.task_id, &child.status());
        }
        Ok(())
    });

    subagents.attach(&mut agent);
    rules.budget.attach(&mut agent);
    rules.stop.attach(&mut agent);
    agent.hooks.push(Box::new(rules.approval));

    // A turn lasts until no child is left, so no child asks while you type a task.
    let ctrl_c = CtrlC::catch(&rules.stop)?;
    lesson.chat_with(&mut agent, |agent, task| {
        ctrl_c.turn(|| {
            let mut status = report(&subagents.turn(agent, task));
            while let Some(notice) = subagents.wait_for_notice() {
                status = report(&subagents.resume(agent, &notice));
            }
            subagents.shut_down();
            status
        })
    })
}

/// The standard agent, in the child's folder and with no saved history.
fn child_agent(config: &Config, folder: &Jail, model: Arc<dyn Model>) -> Result<Agent> {
    let mut config = config.clone();
    config.set("FILE_BASE_DIR", &folder.root.to_string_lossy());
    config.set("MEMORY_PATH", "");
    standard_agent(&config, model)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let workspace = lesson.config.jail()?;
    shop::write_orders(&workspace)?;

    heading("One agent does its own reading");
    let mut alone = standard_agent(&lesson.config, Scripted::from_fn(count_tins))?;
    eprintln!("You> {QUESTION}");
    report(&alone.run(QUESTION));
    show_size(&alone);

    // A child's question waits for this lock, so that the demo always prints in the same order.
    let screen = Arc::new(Mutex::new(()));
    let shared_screen = screen.clone();
    let approval = Approval::new(move |question| {
        let _turn = shared_screen.lock();
        say_no(question)
    });
    let rules = Inheritance {
        workspace,
        stop: StopFlag::default(),
        approval: approval.clone(),
        budget: Budget::default(),
    };
    let config = lesson.config.clone();
    let subagents = Subagents::new(
        rules,
        move |folder, _| child_agent(&config, folder, Scripted::from_fn(child_script)),
        |_, _| Ok(()),
    );
    let mut parent = lesson.agent(Scripted::from_fn(parent_script))?;
    subagents.attach(&mut parent);
    parent.hooks.push(Box::new(approval));

    heading("A subagent does the reading");
    eprintln!("You> {QUESTION}");
    report(&subagents.turn(&mut parent, QUESTION));
    show_size(&parent);

    heading("Nobody waits, and the child wants to write");
    let turn = screen.lock();
    eprintln!("You> Draft a price list in the background.");
    report(&subagents.turn(&mut parent, "Draft a price list in the background."));
    drop(turn);
    while let Some(notice) = subagents.wait_for_notice() {
        show("Resume", &notice);
        report(&subagents.resume(&mut parent, &notice));
    }
    Ok(())
}

fn say_no(question: &Question) -> Result<Answer> {
    let child = question.subagent.as_ref().ok_or("only a child writes in this demo")?;
    let request =
        format!("{} for {} ({})", question.call.function.name, child.task_id, child.label);
    eprintln!("Allow {request}? no (the demo answers for you)");
    Ok(Answer::No)
}

fn parent_script(request: &Request) -> Result<Reply> {
    let last = &request.messages.last().ok_or("an empty request")?.content;
    Ok(if last == QUESTION {
        call("spawn", json!({"task": last, "label": "tins", "files": ["orders.csv"]}))
    } else if last.starts_with("Draft") {
        call("spawn", json!({"task": "Write prices.md", "label": "prices"}))
    } else if last.starts_with("Started sub-1") {
        call("subagent_wait", json!({"task_id": "sub-1"}))
    } else if last.starts_with("Started") {
        say("I have started on it.")
    } else if is_notice(last) && last.contains("refused") {
        say("You refused the write, so there is no price list.")
    } else {
        say(last.rsplit(": ").next().unwrap_or_default())
    })
}

fn child_script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("an empty request")?;
    if request.messages.iter().any(|message| message.content == QUESTION) {
        return count_tins(request);
    }

    let write = json!({"path": "prices.md", "content": "Jasmine 8.50"});
    Ok(match last.role {
        Role::User => call("write_file", write),
        _ if last.content.starts_with("Error:") => say("I could not write prices.md."),
        _ => say("I wrote prices.md."),
    })
}
