use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_skills::Skills;
use miniagent::{Agent, Jail, Model, Result, console::show, json};
use std::{process::ExitCode, sync::Arc};

const FILES: [(&str, &str); 4] = [
    ("AGENTS.md", "This is Fern Tea, a small tea shop. Prices are in euros."),
    ("skills/refunds/SKILL.md", include_str!("sample/refunds/SKILL.md")),
    ("skills/refunds/reply.md", include_str!("sample/refunds/reply.md")),
    ("skills/stocktake/SKILL.md", "---\nname: stocktake\n---\nCount the tins."),
];

fn main() -> ExitCode {
    Lesson::new(19, "With it, adds skills, AGENTS.md and lesson 15's file tools.").start(demo, live)
}

/// The samples go only into the lesson's own scratch folder, never into one of yours.
fn workspace(lesson: &Lesson) -> Result<Jail> {
    let jail = lesson.config.jail()?;
    if jail.root.starts_with(lesson.folder.canonicalize()?) {
        for (name, text) in FILES {
            let path = jail.resolve(name)?;
            if !path.exists() {
                miniagent::files::replace(&path, text)?;
            }
        }
    }
    Ok(jail)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    let jail = workspace(lesson)?;
    lesson_workspace::add_tools(&mut agent.tools, &jail);
    for warning in lesson_skills::install(&mut agent, &jail) {
        show("Warning", &warning);
    }
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = agent(lesson, lesson.client()?)?;
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    agent.hooks.push(Box::new(approval));
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let jail = workspace(lesson)?;

    heading("What every request would carry");
    let skills = Skills::load(&jail);
    let listed = skills.prompt("").len();
    let bodies: usize = skills.list.iter().map(|skill| skill.body.len()).sum();
    eprintln!("With {} skills in full: {} bytes", skills.list.len(), listed + bodies);
    eprintln!("With their descriptions: {listed} bytes");

    heading("The prompt, in layers");
    let script = Scripted::new([
        call("read_skill", json!({"name": "refunds"})),
        call("calculator", json!({"expression": "17.00 * 0.5"})),
        call("read_skill", json!({"name": "refunds", "file": "reply.md"})),
        say("We are sorry that the tea was not for you. 8.50 euros is on its way back to you."),
    ]);
    let mut agent = agent(lesson, script)?;
    eprintln!("{}", agent.system_prompt);

    heading("A task that needs a skill");
    show_turn(&mut agent, "An opened tin came back after a week. It cost 17.00. Write the reply.");
    Ok(())
}
