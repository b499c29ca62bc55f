mod ledgers;

use ledgers::{TASK, read_on, write_ledgers};
use lesson_budgets::{Budget, Limits, Prices};
use lesson_kit::{Lesson, Scripted, heading, say, show_turn};
use miniagent::Result;
use miniagent::console::{report, show};
use std::{process::ExitCode, thread, time::Duration};

fn main() -> ExitCode {
    Lesson::new(11, "With --live, it obeys BUDGET_TOKENS, BUDGET_COST and BUDGET_SECONDS.")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = lesson.agent(lesson.client()?)?;
    let budget = Budget::from_config(&lesson.config)?;
    budget.attach(&mut agent);
    lesson.chat_with(&mut agent, |agent, task| {
        let status = report(&agent.run(task));
        show("Budget", &budget.spent().to_string());
        status
    })
}

fn demo(lesson: &Lesson) -> Result<()> {
    write_ledgers(&lesson.config.jail()?)?;

    heading("Ten steps, with no limit");
    let mut agent = lesson.agent(Scripted::from_fn(read_on))?;
    agent.hooks.pop(); // the hook that prints, since ten ledgers would fill the screen
    let meter = Budget::default();
    meter.attach(&mut agent);
    show_turn(&mut agent, TASK);
    show("Budget", &meter.spent().to_string());

    heading("With a limit of 3000 tokens");
    let mut limits = Limits::default();
    limits.tokens = Some(3000);
    limits.prices = Some(Prices { input: 2.0, output: 8.0 });
    let budget = Budget::new(limits)?;
    let mut agent = lesson.agent(Scripted::from_fn(read_on))?;
    agent.hooks.pop();
    budget.attach(&mut agent);
    show_turn(&mut agent, TASK);

    heading("A second agent on the same budget");
    let mut second = lesson.agent(Scripted::from_fn(read_on))?;
    budget.attach(&mut second);
    show_turn(&mut second, "And last year's?");

    heading("A server that never answers");
    let mut limits = Limits::default();
    limits.time = Some(Duration::from_millis(300));
    let mut agent = lesson.agent(Scripted::from_fn(|_| {
        thread::sleep(Duration::from_secs(600));
        Ok(say("Sorry for the wait."))
    }))?;
    Budget::new(limits)?.attach(&mut agent);
    show_turn(&mut agent, TASK);
    Ok(())
}
