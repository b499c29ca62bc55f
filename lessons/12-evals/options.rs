//! The command line: from options such as `--only` to an eval, and from its result to the screen.

use crate::scripts::{data, player};
use lesson_common::files::unused_path;
use lesson_evals::{Contender, Dataset, Eval, Judge, Summary};
use lesson_kit::Lesson;
use lesson_text_react::TextReact;
use miniagent::console::{report, show};
use miniagent::{Agent, Config, Model, Outcome, Result, config::standard_agent};
use std::{path::Path, sync::Arc};

/// Makes the agent for one attempt.
type Build = fn(&Config, Arc<dyn Model>) -> Result<Agent>;

/// A dataset in the `data` folder, and the agent that it is meant for.
pub struct Suite {
    pub name: &'static str,
    pub build: Build,
}

pub fn lesson() -> Lesson {
    Lesson::new(12, "With --live, it runs the dataset on your model. It takes no task.")
        .option("--dataset FILE", "your own cases; without --live, only checks the file")
        .option("--only NAMES", "these ids or categories, with commas between")
        .option("--repeats N", "try each case N times")
        .option("--compare", "run text ReAct beside function calling")
        .option("--judge", "also have a model judge each attempt (JUDGE_MODEL)")
        .option("--real-tools", "the tools and cases of lessons 15 to 21")
        .command("--show FOLDER", "print the summary of an earlier run", show_run)
}

fn show_run(_lesson: &Lesson, folder: &str) -> Result<String> {
    Ok(Summary::open(Path::new(folder))?.to_string())
}

/// Runs the suite on the real model. The exit status is 1 if any attempt failed.
pub fn live(lesson: &Lesson, suite: Suite) -> Result<u8> {
    if lesson.task.is_some() || lesson.has("-i") {
        return Err("an eval's tasks come from its dataset. Use --only or --dataset".into());
    }
    let eval = from_options(lesson, suite, lesson.client()?)?;
    let folder = unused_path(&lesson.folder, "run", "");
    show("Run", &folder.to_string_lossy());

    let summary = match eval.run(&folder, |line| show("Eval", line)) {
        Ok(summary) => summary,
        Err(error) => return Ok(report(&Outcome::Failed(error.to_string()))),
    };
    let status = print(&summary);
    let all_passed = summary.attempts.iter().all(|attempt| attempt.passed);
    Ok(if all_passed { status } else { 1 })
}

/// Runs the suite on its scripts, or only checks the user's own dataset.
pub fn scripted(lesson: &Lesson, suite: Suite) -> Result<()> {
    if let Some(path) = lesson.value("--dataset") {
        let count = Dataset::open(Path::new(path))?.cases().len();
        println!("The dataset is valid. Cases: {count}. Add --live to run them.");
        return Ok(());
    }
    if lesson.has("--judge") {
        return Err("the judge is a real model. Add --live".into());
    }

    let model = player(suite.name, false)?;
    run_scripted(lesson, from_options(lesson, suite, model)?)
}

pub fn run_scripted(lesson: &Lesson, eval: Eval) -> Result<()> {
    let folder = unused_path(&lesson.kept_folder()?, "run", "");
    print(&eval.run(&folder, |line| show("Eval", line))?);
    show("Run", &format!("{} (a script's scores, not a model's)", folder.display()));
    Ok(())
}

fn from_options(lesson: &Lesson, suite: Suite, model: Arc<dyn Model>) -> Result<Eval> {
    let mut dataset = match lesson.value("--dataset") {
        Some(path) => Dataset::open(Path::new(path))?,
        None => Dataset::open(&data(&format!("{}.jsonl", suite.name)))?,
    };
    if let Some(names) = lesson.value("--only") {
        dataset = dataset.only(names)?;
    }

    // Building one agent now finds a bad setting before there is a run folder.
    standard_agent(&lesson.config, model.clone())?;
    let contenders = contenders(model, suite.build, lesson.has("--compare"));
    let mut eval = Eval::new(dataset, &lesson.config, contenders);

    eval.repeats = match lesson.value("--repeats").unwrap_or("1").parse() {
        Ok(repeats @ 1..=1000) => repeats,
        _ => return Err("--repeats takes 1 to 1000".into()),
    };
    if lesson.has("--judge") {
        eval.judge = Some(Judge::new(&lesson.config)?);
    }
    Ok(eval)
}

/// The two differ in one wrapper, so that wrapper causes any gap between their scores.
pub fn contenders(model: Arc<dyn Model>, build: Build, compare: bool) -> Vec<Contender> {
    let mut contenders = vec![Contender::new("function-calling", model.clone(), build)];
    if compare {
        contenders.push(Contender::new("text-react", model, move |config, model| {
            build(config, Arc::new(TextReact::new(model)))
        }));
    }
    contenders
}

/// The table is this program's answer, so it goes to stdout.
fn print(summary: &Summary) -> u8 {
    report(&Outcome::Answered(summary.to_string()))
}
