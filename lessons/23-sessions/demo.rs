use lesson_common::StopFlag;
use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, offline_config, say};
use lesson_sessions::terminal::{self, FLAGS, Options};
use lesson_sessions::{Parts, Session, SessionId, Store};
use lesson_subagents::is_notice;
use miniagent::console::{Console, report, show};
use miniagent::{Config, Reply, Request, Result, Role, json};
use std::io::{BufRead, BufReader, stdin};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs, path::Path};

/// The demo runs itself with this set, to have a process that it can kill.
const WORKER: &str = "LESSON_23_WORKER";

fn main() -> ExitCode {
    if let Some(data) = env::var_os(WORKER) {
        if let Err(error) = work_until_killed(Path::new(&data)) {
            eprintln!("{error}");
        }
        return ExitCode::FAILURE; // it should have been killed by now
    }

    let mut lesson = Lesson::new(23, "With it, runs the full agent in a stored session.");
    for (usage, help) in FLAGS {
        lesson = lesson.option(usage, help);
    }
    lesson.start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let options = Options::new(lesson.given.clone(), lesson.task.clone(), &lesson.folder)?;
    // `lesson.config` always has a FILE_BASE_DIR. Only the user's own setting counts.
    let config = Config::load()?;
    let parts = Parts::new(&config, None, &options.data, show)?;
    terminal::run(&parts, &options)
}

fn demo(lesson: &Lesson) -> Result<()> {
    for (usage, _) in FLAGS {
        if lesson.has(usage.split(' ').next().unwrap_or(usage)) {
            return Err("the demo keeps nothing. Add --live to work with your own sessions".into());
        }
    }

    heading("Another process starts work, and is killed");
    start_and_kill(&lesson.folder)?;

    heading("What the database holds");
    let store = Store::open(&lesson.folder)?;
    let id = SessionId::new("stock")?;
    show_stored(&store, &id)?;

    heading("Continue");
    let mut session = open(&lesson.config, &store, &id)?;
    eprintln!("You> Where were we?");
    report(&session.turn("Where were we?"));

    heading("Import a memory.json, rename it and list");
    let path = lesson.folder.join("memory.json");
    let old = json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]);
    fs::write(&path, old.to_string())?;
    let imported = store.import(&path, Some(&SessionId::new("first")?))?;
    store.rename(&imported.id, "My first chat")?;
    terminal::list(&store)?;
    Ok(())
}

fn start_and_kill(data: &Path) -> Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.env(WORKER, data).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut victim = command.spawn()?;

    // It prints one line when it is ready to be killed.
    let mut output = BufReader::new(victim.stdout.take().ok_or("no pipe")?);
    output.read_line(&mut String::new())?;
    victim.kill()?;
    victim.wait()?;
    show("Killed", "in the middle of a model call, with no chance to save");
    Ok(())
}

fn show_stored(store: &Store, id: &SessionId) -> Result<()> {
    for stored in store.messages(id)? {
        let mut text = stored.message.content;
        for call in &stored.message.tool_calls {
            text += &call.summary();
        }
        show(&format!("{:?}", stored.message.role), &text);
    }
    for stored in store.subagents(id)? {
        let child = stored.child;
        show(&child.task_id, &format!("{:?}: {}", child.phase, child.error.unwrap_or_default()));
    }
    Ok(())
}

fn work_until_killed(data: &Path) -> Result<()> {
    let store = Store::open(data)?;
    let id = SessionId::new("stock")?;
    store.create(Some(&id), "")?;
    let mut session = open(&offline_config(data), &store, &id)?;
    eprintln!("You> Price 12 tins, and check the shelves");
    session.agent.hooks.push(Box::new(Console));
    session.turn("Price 12 tins, and check the shelves");
    Ok(())
}

fn open(config: &Config, store: &Store, id: &SessionId) -> Result<Session> {
    let parts = Parts::new(config, Some(Scripted::from_fn(script)), store.folder(), |_, _| {})?;
    Session::open(&parts, store, id, &StopFlag::default(), Approval::nobody(), |_, _| {})
}

fn script(request: &Request) -> Result<Reply> {
    let messages = &request.messages;
    let last = messages.last().ok_or("no messages")?;
    let price = messages.iter().find(|message| message.role == Role::Tool);
    let told = messages.iter().any(|message| is_notice(&message.content));
    Ok(match (price, last.content.as_str()) {
        (Some(price), _) if told => {
            say(&format!("The tins cost {}. The shelf check was interrupted.", price.content))
        }
        (None, task) if task.starts_with("Price") => {
            call("calculator", json!({"expression": "12*8.5"}))
        }
        (Some(price), result) if result == price.content => {
            call("spawn", json!({"task": "Check the shelves", "label": "shelves"}))
        }
        // Here both the parent and the child hang. The parent says that it is time for the kill.
        (price, _) => {
            if price.is_some() {
                println!("now");
            }
            stdin().read_line(&mut String::new())?;
            return Err("the demo has gone".into());
        }
    })
}
