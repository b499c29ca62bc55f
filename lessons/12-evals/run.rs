//! `cargo lesson run 12`: your case, in the real harness.

#[cfg_attr(feature = "exercise", path = "exercise.rs")]
#[cfg_attr(not(feature = "exercise"), path = "solution.rs")]
mod learner;
mod refunds;

use lesson_common::files::unused_path;
use lesson_evals::{Contender, Eval};
use lesson_kit::Lesson;
use miniagent::console::{report, show};
use miniagent::{Outcome, Result, config::standard_agent};
use std::process::ExitCode;

fn main() -> ExitCode {
    Lesson::new(12, "With --live, your model tries your case three times.").start_run(offline, live)
}

fn offline(lesson: &Lesson) -> Result<()> {
    let eval = eval(lesson, refunds::contenders())?;
    let summary = eval.run(&lesson.folder.join("run"), |line| show("Eval", line))?;

    let passes = summary.attempts.iter().filter(|attempt| attempt.passed).count();
    println!("Your case passed {passes} of the 5 agents. It should pass only `right`.");
    Ok(())
}

fn live(lesson: &Lesson) -> Result<u8> {
    let contender = Contender::new("your-model", lesson.client()?, standard_agent);
    let mut eval = eval(lesson, vec![contender])?;
    eval.repeats = 3;

    let folder = unused_path(&lesson.folder, "run", "");
    show("Run", &folder.to_string_lossy());
    let outcome = match eval.run(&folder, |line| show("Eval", line)) {
        Ok(summary) => Outcome::Answered(summary.to_string()),
        Err(error) => Outcome::Failed(error.to_string()),
    };
    Ok(report(&outcome))
}

fn eval(lesson: &Lesson, contenders: Vec<Contender>) -> Result<Eval> {
    if lesson.task.is_some() {
        return Err("the task here is your case's `prompt`. Change it in exercise.rs".into());
    }
    let dataset = refunds::dataset(&learner::case(), &lesson.folder)?;
    Ok(Eval::new(dataset, &lesson.config, contenders))
}
