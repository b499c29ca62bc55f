#[cfg(feature = "real-tools")]
mod real_tools;
mod scripts;

use lesson_evals::{Contender, Dataset, Eval, Judge, Summary};
use lesson_kit::{Lesson, heading};
use lesson_text_react::TextReact;
use miniagent::console::{report, show};
use miniagent::{Agent, Config, Model, Outcome, Result, config::standard_agent};
use scripts::{data, player};
use std::{fs, path::Path, process::ExitCode, sync::Arc};

/// Makes the agent for one attempt.
type Build = fn(&Config, Arc<dyn Model>) -> Result<Agent>;

fn main() -> ExitCode {
    #[cfg(feature = "real-tools")]
    real_tools::serve_if_asked();
    Lesson::new(12, "With it, runs the dataset on your model. It takes no task.")
        .option("--dataset FILE", "your own cases; without --live, only checks the file")
        .option("--only NAMES", "these ids or categories, with commas between")
        .option("--repeats N", "try each case N times")
        .option("--compare", "run text ReAct beside function calling")
        .option("--judge", "also have a model judge each attempt (JUDGE_MODEL)")
        .option("--real-tools", "the tools and cases of lessons 15 to 21")
        .command("--show FOLDER", "print the summary of an earlier run", show_run)
        .start(demo, live)
}

fn show_run(_lesson: &Lesson, folder: &str) -> Result<String> {
    Ok(Summary::open(Path::new(folder))?.to_string())
}

fn live(lesson: &Lesson) -> Result<u8> {
    if lesson.task.is_some() || lesson.has("-i") {
        return Err("an eval's tasks come from its dataset. Use --only or --dataset".into());
    }
    if lesson.has("--real-tools") && !lesson.has("--yes") {
        return Err("these cases let the model run commands unasked. Add --yes to allow it".into());
    }
    let eval = from_options(lesson, lesson.client()?)?;
    let folder = Eval::next_folder(&lesson.folder);
    show("Run", &folder.to_string_lossy());
    match eval.run(&folder, |line| show("Eval", line)) {
        Ok(summary) => {
            let all_passed = summary.attempts.iter().all(|attempt| attempt.passed);
            Ok(print(&summary).max(if all_passed { 0 } else { 1 }))
        }
        Err(error) => Ok(report(&Outcome::Failed(error.to_string()))),
    }
}

fn demo(lesson: &Lesson) -> Result<()> {
    if let Some(path) = lesson.value("--dataset") {
        let count = Dataset::open(Path::new(path))?.cases().len();
        println!("The dataset is sound. Cases: {count}. Add --live to run them.");
        return Ok(());
    }
    if lesson.has("--judge") {
        return Err("the judge is a real model. Add --live".into());
    }
    if ["--only", "--repeats", "--compare", "--real-tools"].iter().any(|one| lesson.has(one)) {
        return run_scripted(lesson, from_options(lesson, player(tools(lesson)?.0, false)?)?);
    }

    heading("A dataset with mistakes in it");
    let path = lesson.folder.join("mine.jsonl");
    let no_check = json_line(r#""prompt": "Tidy the stock list""#);
    let outside = json_line(r#""prompt": "Save it", "expected_files": [{"path": "../a.txt"}]"#);
    fs::write(&path, no_check + &outside)?;
    println!("{}", Dataset::open(&path).err().ok_or("it should have been refused")?);

    heading("A careless agent");
    let dataset = Dataset::open(&data("cases.jsonl"))?.only("save-sum,append,unpaid")?;
    let careless = Contender::new("careless", player("cases", true)?, standard_agent);
    run_scripted(lesson, Eval::new(dataset, &lesson.config, vec![careless]))?;

    heading("Two strategies, twice each");
    let dataset = Dataset::open(&data("cases.jsonl"))?.only("march,zh-sum")?;
    let both = contenders(player("cases", false)?, standard_agent, true);
    let mut eval = Eval::new(dataset, &lesson.config, both);
    eval.repeats = 2;
    run_scripted(lesson, eval)
}

fn json_line(fields: &str) -> String {
    format!("{{\"id\": \"mine\", {fields}}}\n")
}

fn from_options(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Eval> {
    let (name, build) = tools(lesson)?;
    let ours = data(&format!("{name}.jsonl"));
    let mut dataset = Dataset::open(lesson.value("--dataset").map_or(&ours, Path::new))?;
    if let Some(names) = lesson.value("--only") {
        dataset = dataset.only(names)?;
    }
    // Building one agent now finds a bad setting before there is a run folder.
    standard_agent(&lesson.config, model.clone())?;
    let contenders = contenders(model, build, lesson.has("--compare"));
    let mut eval = Eval::new(dataset, &lesson.config, contenders);
    let repeats = lesson.value("--repeats").unwrap_or("1").parse().ok();
    eval.repeats = repeats.filter(|n| (1..=1000).contains(n)).ok_or("--repeats takes 1 to 1000")?;
    if lesson.has("--judge") {
        eval.judge = Some(Judge::new(&lesson.config)?);
    }
    Ok(eval)
}

/// The two differ in one wrapper, so any gap between their scores is that wrapper's doing.
fn contenders(model: Arc<dyn Model>, build: Build, compare: bool) -> Vec<Contender> {
    let mut contenders = vec![Contender::new("function-calling", model.clone(), build)];
    if compare {
        contenders.push(Contender::new("text-react", model, move |config, model| {
            build(config, Arc::new(TextReact::new(model)))
        }));
    }
    contenders
}

/// A dataset's name, and the agent that it is meant for.
fn tools(lesson: &Lesson) -> Result<(&'static str, Build)> {
    if !lesson.has("--real-tools") {
        return Ok(("cases", standard_agent));
    }
    #[cfg(feature = "real-tools")]
    return Ok(match lesson.value("--dataset") {
        Some(_) => ("real-tools", real_tools::agent),
        None => ("real-tools", real_tools::agent_in_a_fixed_world),
    });
    #[cfg(not(feature = "real-tools"))]
    Err("those tools are compiled only on request:\n\
        cargo run -p lesson-evals --features real-tools --example demo-12 -- --real-tools"
        .into())
}

fn run_scripted(lesson: &Lesson, eval: Eval) -> Result<()> {
    let folder = Eval::next_folder(&lesson.kept_folder()?);
    print(&eval.run(&folder, |line| show("Eval", line))?);
    show("Run", &format!("{} (a script's scores, not a model's)", folder.display()));
    Ok(())
}

/// The table is this program's answer, so it goes to stdout.
fn print(summary: &Summary) -> u8 {
    report(&Outcome::Answered(summary.to_string()))
}
