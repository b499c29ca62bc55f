mod compare;
mod workflow;

use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_planner::PlanAndExecute;
use miniagent::console::{report, show};
use miniagent::{Reply, Result, json};
use std::{fs, process::ExitCode};

const GOAL: &str = "Add up March's expenses and save the total in total.txt";

fn main() -> ExitCode {
    let about = "With it, works through a plan, and re-plans up to MAX_REPLANS (2) times.";
    Lesson::new(6, about)
        .option("--compare", "with a real model, bill six orders by an agent and by a workflow")
        .start(demo, live)
}

fn live(lesson: &Lesson) -> Result<u8> {
    if lesson.has("--compare") {
        compare::compare(lesson.client()?)?;
        return Ok(0);
    }

    let replans = lesson.config.get("MAX_REPLANS").unwrap_or("2").parse();
    let planner = PlanAndExecute::new(replans.map_err(|_| "set MAX_REPLANS to 0, 1, 2 or more")?);
    let mut agent = lesson.agent(lesson.client()?)?;
    lesson.chat_with(&mut agent, |agent, goal| report(&planner.run(agent, goal, show)))
}

fn demo(lesson: &Lesson) -> Result<()> {
    if lesson.has("--compare") {
        return Err("a script would prove nothing here. Add --local or --live".into());
    }
    fs::write(lesson.config.jail()?.resolve("march.csv")?, "rent,900\ntea,340\ncups,60")?;
    let list = call("list_dir", json!({"path": "."}));
    let read = call("read_file", json!({"path": "march.csv"}));
    let misread = call("read_file", json!({"path": "expenses.csv"}));
    let add = call("calculator", json!({"expression": "900+340+60"}));
    let save = call("write_file", json!({"path": "total.txt", "content": "1300"}));
    let answer = say("March cost 1300, which is saved in total.txt.");
    let first_plan = say("1. Read expenses.csv\n2. Add the amounts\n3. Write total.txt");

    heading("No plan");
    let model = Scripted::new([list.clone(), read.clone(), add.clone(), say("The sum is 1300.")]);
    show_turn(&mut lesson.agent(model.clone())?, GOAL);
    sum_up(lesson, &model)?;

    heading("A plan as advice");
    let work = [list.clone(), read.clone(), add.clone(), save.clone(), answer.clone()];
    let model = Scripted::new([first_plan.clone()].into_iter().chain(work));
    let mut agent = lesson.agent(model.clone())?;
    agent.use_planner = true;
    show_turn(&mut agent, GOAL);
    sum_up(lesson, &model)?;
    println!("\nThe user's message became:\n{}", agent.memory.messages[0].content);

    heading("Plan and execute");
    let script: [Vec<Reply>; 7] = [
        vec![first_plan],
        vec![misread, say("FAILED: there is no expenses.csv")],
        vec![say("1. Find March's file and read it\n2. Add the amounts\n3. Write total.txt")],
        vec![list, read, say("DONE: march.csv has 900, 340 and 60")],
        vec![add, say("DONE: 1300")],
        vec![save, say("DONE: saved")],
        vec![answer],
    ];
    let model = Scripted::new(script.concat());
    let mut agent = lesson.agent(model.clone())?;
    eprintln!("You> {GOAL}");
    report(&PlanAndExecute::new(2).run(&mut agent, GOAL, show));
    sum_up(lesson, &model)
}

/// Says what a part of the demo cost and whether it did the job, and cleans up for the next part.
fn sum_up(lesson: &Lesson, model: &Scripted) -> Result<()> {
    let total = lesson.config.jail()?.resolve("total.txt")?;
    let saved = fs::read_to_string(&total).unwrap_or("missing".to_string());
    println!("=> {} model calls. total.txt: {saved}", model.requests().len());
    if total.exists() {
        fs::remove_file(total)?;
    }
    Ok(())
}
