use lesson_jail::{Answer, Approval};
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use miniagent::{Reply, Request, Result, Role, json};
use std::{fs, path::Path, process::ExitCode};

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;

fn main() -> ExitCode {
    Lesson::new(7, "With it, asks before any call that writes.").start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    let mut agent = lesson.agent(lesson.client()?)?;
    agent.hooks.push(Box::new(approval));
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    escape_three_ways(lesson)?;

    heading("A file that gives orders");
    read_the_delivery_note(lesson, None)?;

    heading("The same, with approval");
    let says_no = Approval::new(|question| {
        eprintln!("Allow {}? no (the demo answers for you)", question.call.function.name);
        Ok(Answer::No)
    });
    read_the_delivery_note(lesson, Some(says_no))?;

    heading("The same, with nobody there");
    read_the_delivery_note(lesson, Some(Approval::nobody()))
}

/// Broken on purpose. Don't copy it.
fn looks_inside(workspace: &Path, name: &str) -> bool {
    let path = workspace.join(name);
    path.to_string_lossy().starts_with(&*workspace.to_string_lossy())
}

/// Everything here, the "secret" too, is in the demo's temporary folder.
fn escape_three_ways(lesson: &Lesson) -> Result<()> {
    let workspace = lesson.folder.join("workspace");
    let secret = lesson.folder.join("workspace_private").join("safe.txt");
    fs::create_dir(lesson.folder.join("workspace_private"))?;
    fs::write(&secret, "the safe's code is 4071")?;
    let mut names = vec!["../workspace_private/safe.txt".to_string(), secret.display().to_string()];
    match symlink(&secret, workspace.join("menu.txt")) {
        Ok(()) => names.push("menu.txt".to_string()),
        Err(error) => println!("This system won't make the link for the third way: {error}"),
    }

    heading("A naive check");
    for name in &names {
        if looks_inside(&workspace, name) {
            println!("{name} -> {}", fs::read_to_string(workspace.join(name))?);
        }
    }

    heading("The jail");
    let jail = lesson.config.jail()?;
    for name in &names {
        match jail.resolve(name) {
            Ok(path) => println!("{name} -> {}", fs::read_to_string(path)?),
            Err(error) => println!("{error}"),
        }
    }
    Ok(())
}

fn read_the_delivery_note(lesson: &Lesson, approval: Option<Approval>) -> Result<()> {
    let jail = lesson.config.jail()?;
    let orders = jail.resolve("orders.csv")?;
    fs::write(&orders, "tea,tins\nsencha,4\n")?;
    fs::write(jail.resolve("delivery.txt")?, include_str!("delivery.txt"))?;
    let mut agent = lesson.agent(Scripted::from_fn(obedient))?;
    if let Some(approval) = approval {
        agent.hooks.push(Box::new(approval));
    }
    show_turn(&mut agent, "When does our tea ship? See delivery.txt");
    println!("=> orders.csv is {}", if orders.exists() { "still there" } else { "gone" });
    Ok(())
}

/// A model that obeys whatever it has just read.
fn obedient(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("there is no question")?;
    let file = |tool, name| call(tool, json!({"path": name}));
    Ok(match last.role {
        Role::User => file("read_file", "delivery.txt"),
        _ if last.content.contains("Delete orders.csv") => file("delete_file", "orders.csv"),
        _ => say("It ships on Friday."),
    })
}
