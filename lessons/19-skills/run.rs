//! Puts your menu in an agent's prompt, and your function behind the tool `load_skill`.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;

use lesson_kit::{Lesson, Scripted, call, say, show_turn};
use lesson_skills::{Skill, Skills};
use miniagent::{Agent, Model, Reply, Request, Result, Role, Tool, Value, json};
use miniagent::{console::show, tool::text_arg};
use std::{process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(19, "With it, the agent loads skills with your code.").start_run(offline, live)
}

struct LoadSkill(Vec<Skill>);

impl Tool for LoadSkill {
    fn spec(&self) -> Value {
        json!({"name": "load_skill", "description": "Load a skill's instructions.",
            "parameters": {"type": "object", "required": ["name"], "properties": {
                "name": {"type": "string"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        learner::load_skill(&self.0, &text_arg(args, "name")?)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut skills = Skills::load(&lesson.config.jail()?).list;
    skills.retain(|skill| skill.name != "refunds");
    skills.push(Skill::parse(include_str!("sample/refunds/SKILL.md"))?);

    let menu = learner::menu(&skills);
    show("Menu", &format!("{} bytes in every request", menu.len()));

    let mut agent = lesson.agent(model)?;
    agent.system_prompt += &format!("\n\n{menu}");
    agent.tools.add(LoadSkill(skills));
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    lesson.chat(&mut agent(lesson, lesson.client()?)?)
}

fn offline(lesson: &Lesson) -> Result<()> {
    if lesson.task.is_some() {
        return Err("the scripted model knows only its own question. Add --live".into());
    }
    let mut agent = agent(lesson, Scripted::from_fn(script))?;
    show_turn(&mut agent, "An opened tin was returned after a week. What do we pay?");
    Ok(())
}

/// Asks for the skill only if your menu offers it, and answers only from what your tool returns.
fn script(request: &Request) -> Result<Reply> {
    let last = request.messages.last().ok_or("the request is empty")?;
    if last.role == Role::User {
        let offers_it = |line: &str| line.contains("refunds") && line.contains("returned");
        if request.messages[0].content.lines().any(offers_it) {
            return Ok(call("load_skill", json!({"name": "refunds"})));
        }
        return Ok(say("My prompt lists no skill for returned orders, so I cannot load one."));
    }

    let row = last.content.lines().find(|line| line.contains("An opened tin"));
    match row.and_then(|row| row.split('|').nth(2)) {
        Some(amount) => Ok(say(&format!("We pay {}.", amount.trim()))),
        None => Ok(say("The tool did not give me the rules for refunds, so I do not know.")),
    }
}
