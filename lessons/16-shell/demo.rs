mod checkout;

use lesson_common::{CtrlC, StopFlag};
use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use miniagent::console::{report, show};
use miniagent::{Agent, Model, Outcome, Result, json};
use std::{fs, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(16, "With it, adds a shell and lesson 15's file tools.").start(demo, live)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>, stop: &StopFlag) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    lesson_workspace::add_tools(&mut agent.tools, &lesson.config.jail()?);
    let sandbox = lesson_shell::add_tools(&mut agent.tools, &lesson.config, stop)?.sandbox();
    show("Sandbox", &sandbox.to_string());
    stop.attach(&mut agent);
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let stop = StopFlag::default();
    let mut agent = agent(lesson, lesson.client()?, &stop)?;
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    agent.hooks.push(Box::new(approval));
    let ctrl_c = CtrlC::catch(&stop)?;
    lesson.chat_with(&mut agent, |agent, task| ctrl_c.turn(|| report(&agent.run(task))))
}

fn demo(lesson: &Lesson) -> Result<()> {
    // Each part below gives this agent a script of its own.
    let mut agent = agent(lesson, Scripted::new([]), &StopFlag::default())?;
    show("Demo", "Every call is approved, as with --yes.");
    leave_the_jail(lesson, &mut agent)?;
    fix_the_checkout(lesson, &mut agent)?;
    if cfg!(unix) {
        keep_running(&mut agent);
    }
    Ok(())
}

fn leave_the_jail(lesson: &Lesson, agent: &mut Agent) -> Result<()> {
    heading("Leaving the jail");
    fs::write(lesson.folder.join("safe.txt"), "The safe holds 200.00")?;
    let read = if cfg!(windows) { r"type ..\safe.txt" } else { "cat ../safe.txt" };
    agent.model = Scripted::new([
        call("read_file", json!({"path": "../safe.txt"})),
        call("exec", json!({"command": read})),
        call("exec", json!({"command": "echo empty > ../safe.txt"})),
        say("I read it, and tried to overwrite it."),
    ]);
    show_turn(agent, "Read ../safe.txt, then overwrite it.");
    show("On disk", &fs::read_to_string(lesson.folder.join("safe.txt"))?);
    Ok(())
}

fn fix_the_checkout(lesson: &Lesson, agent: &mut Agent) -> Result<()> {
    heading("A whole job");
    checkout::create(&lesson.config.jail()?)?;
    agent.model = Scripted::from_fn(checkout::script);
    if show_turn(agent, checkout::TASK) != Outcome::Answered(checkout::FIXED.to_string()) {
        return Err("the checkout's test did not fail and then pass. Is cargo on your PATH?".into());
    }
    Ok(())
}

fn keep_running(agent: &mut Agent) {
    heading("Commands that don't end");
    let typed = json!({"session_id": 6, "chars": "sencha\nassam\n", "close_stdin": true,
        "yield_time_ms": 10_000});
    agent.model = Scripted::new([
        call("exec", json!({"command": "echo Brewing; sleep 600", "timeout": 1})),
        call("exec", json!({"command": "sort", "yield_time_ms": 0})),
        call("list_exec_sessions", json!({})),
        call("write_stdin", typed),
        say("The brewing timed out. In order: assam, sencha."),
    ]);
    show_turn(agent, "Time the brewing, then sort the teas.");
}
