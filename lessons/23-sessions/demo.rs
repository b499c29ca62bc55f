use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, offline_config, say};
use lesson_sessions::{Parts, Session, SessionId, Store};
use lesson_streaming::{CtrlC, Screen, StopFlag};
use lesson_subagents::{Child, Progress, is_notice};
use miniagent::console::{Console, report, show};
use miniagent::{Config, Event, Outcome, Reply, Request, Result, Role, json};
use std::io::{BufRead, BufReader, stdin};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs, path::Path};

/// The demo runs itself with this set, to have a process that it can kill.
const VICTIM: &str = "LESSON_23_VICTIM";

const OPTIONS: [(&str, &str); 6] = [
    ("--session ID", "carry on with this session, or begin it"),
    ("--list", "list the sessions"),
    ("--rename TITLE", "give --session a new title"),
    ("--delete", "delete --session; its files stay"),
    ("--import FILE", "make a new session of a memory.json"),
    ("--data DIR", "keep the sessions and their workspaces in this folder"),
];

fn main() -> ExitCode {
    if let Some(data) = env::var_os(VICTIM) {
        let failed = work_until_killed(Path::new(&data)).inspect_err(|error| eprintln!("{error}"));
        return ExitCode::from(u8::from(failed.is_err()));
    }
    let mut lesson = Lesson::new(23, "With it, runs the full agent in a stored session.");
    for (usage, help) in OPTIONS {
        lesson = lesson.option(usage, help);
    }
    lesson.start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let commands = ["--list", "--rename", "--delete", "--import"];
    let given = commands.iter().filter(|command| lesson.has(command)).count();
    if given + usize::from(lesson.task.is_some()) > 1 {
        return Err("give only one of a task, --list, --rename, --delete and --import".into());
    }
    let id = lesson.value("--session").map(SessionId::new).transpose()?;
    let store = Store::open(lesson.value("--data").map_or(&lesson.folder, Path::new))?;
    let chosen = || id.as_ref().ok_or("say which session, with --session ID");
    if let Some(title) = lesson.value("--rename") {
        store.rename(chosen()?, title)?;
    } else if lesson.has("--delete") {
        store.delete(chosen()?)?;
    } else if let Some(path) = lesson.value("--import") {
        store.import(Path::new(path), id.as_ref())?;
    } else if !lesson.has("--list") {
        return chat(lesson, &store, id);
    }
    list(&store)
}

fn chat(lesson: &Lesson, store: &Store, id: Option<SessionId>) -> Result<u8> {
    let parts = Parts::new(&lesson.config, None, store.folder(), show)?;
    let known = id.as_ref().and_then(|id| store.summary(id).ok());
    let summary = known.map_or_else(|| store.create(id.as_ref(), ""), Ok)?;
    let (id, count) = (summary.id, summary.message_count);
    show("Session", &format!("{count} messages so far. Come back with --session {id}"));
    show("Files", &store.workspace(&id)?.root.display().to_string());

    let stop = StopFlag::default();
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    let one_shot = lesson.task.is_some() && !lesson.has("-i");
    // In a chat, a child's news would land in the middle of what the user is typing.
    let on_news = if one_shot { show_progress } else { |_: &Child, _: Progress| {} };
    let Session { mut agent, subagents, .. } =
        Session::open(&parts, store, &id, &stop, approval, on_news)?;
    agent.hooks.insert(0, Box::new(Console));
    let (screen, ctrl_c) = (Screen::attach(&mut agent), CtrlC::catch(&stop)?);
    let status = lesson.chat_with(&mut agent, |agent, task| {
        ctrl_c.turn(|| {
            let mut status = screen.report(&subagents.turn(agent, task));
            while one_shot && let Some(notice) = subagents.wait_for_notice() {
                status = screen.report(&subagents.resume(agent, &notice));
            }
            status
        })
    });
    subagents.shut_down();
    status
}

fn show_progress(child: &Child, progress: Progress) {
    match progress {
        Progress::Event(Event::Call(call)) => show(&child.task_id, &call.summary()),
        Progress::Ended => show(&child.task_id, &format!("ended: {:?}", child.phase)),
        _ => {}
    }
}

fn list(store: &Store) -> Result<u8> {
    let mut lines = Vec::new();
    for session in store.list()? {
        let (id, count) = (session.id.as_str(), session.message_count);
        lines.push(format!("{id:<14}{count:>4} messages  {}", session.title));
    }
    let text = if lines.is_empty() { "There are no sessions.".into() } else { lines.join("\n") };
    Ok(report(&Outcome::Answered(text)))
}

fn demo(lesson: &Lesson) -> Result<()> {
    if OPTIONS.iter().any(|(usage, _)| lesson.has(usage.split(' ').next().unwrap_or(usage))) {
        return Err("the demo keeps nothing. Add --live to work with your own sessions".into());
    }
    heading("Another process starts work, and is killed");
    let mut command = Command::new(env::current_exe()?);
    command.env(VICTIM, &lesson.folder).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut victim = command.spawn()?;
    BufReader::new(victim.stdout.take().ok_or("no pipe")?).read_line(&mut String::new())?;
    victim.kill()?;
    victim.wait()?;
    show("Killed", "in the middle of a model call, with no chance to save");

    heading("What the database holds");
    let (store, id) = (Store::open(&lesson.folder)?, SessionId::new("stock")?);
    for stored in store.messages(&id)? {
        let calls: String = stored.message.tool_calls.iter().map(|call| call.summary()).collect();
        show(&format!("{:?}", stored.message.role), &(stored.message.content + &calls));
    }
    for stored in store.subagents(&id)? {
        let child = stored.child;
        show(&child.task_id, &format!("{:?}: {}", child.phase, child.error.unwrap_or_default()));
    }

    heading("Carry on");
    let mut session = open(&lesson.config, &store, &id)?;
    eprintln!("You> Where were we?");
    report(&session.turn("Where were we?"));

    heading("Import a memory.json, rename it and list");
    let path = lesson.folder.join("memory.json");
    let old = json!([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]);
    fs::write(&path, old.to_string())?;
    let imported = store.import(&path, Some(&SessionId::new("first")?))?;
    store.rename(&imported.id, "My first chat")?;
    list(&store).map(drop)
}

fn work_until_killed(data: &Path) -> Result<()> {
    let (store, id) = (Store::open(data)?, SessionId::new("stock")?);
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
    let (messages, last) = (&request.messages, request.messages.last().ok_or("no messages")?);
    let price = messages.iter().find(|message| message.role == Role::Tool);
    let told = messages.iter().any(|message| is_notice(&message.content));
    Ok(match (price, last.content.as_str()) {
        (Some(price), _) if told => {
            say(&format!("The tins come to {}. The shelf check was cut off.", price.content))
        }
        (None, task) if task.starts_with("Price") => {
            call("calculator", json!({"expression": "12*8.5"}))
        }
        (Some(price), result) if result == price.content => {
            call("spawn", json!({"task": "Check the shelves", "label": "shelves"}))
        }
        // Here both the parent and the child hang. The parent says that it is time for the kill.
        (price, _) => {
            price.inspect(|_| println!("now"));
            stdin().read_line(&mut String::new())?;
            return Err("the demo has gone".into());
        }
    })
}
