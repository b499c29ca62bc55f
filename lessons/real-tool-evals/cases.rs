//! With the real tools of lessons 15 to 21, a right agent passes every case, and an idle or a
//! careless one fails it. `-- --ignored` runs the case that needs Chromium in place of the others.

mod agents;
#[path = "../12-evals/scripts.rs"]
mod scripts;

use agents::agent_in_a_fixed_world;
use lesson_evals::{Contender, Dataset, Eval};
use lesson_kit::{Scripted, offline_config, say, tempdir};
use miniagent::Result;
use scripts::{data, player};

fn main() -> Result<()> {
    agents::serve_if_asked();
    let given = |option: &str| std::env::args().any(|argument| argument == option);
    if given("--list") {
        return Ok(());
    }
    let mut dataset = Dataset::open(&data("real-tools.jsonl"))?;
    if !given("--include-ignored") {
        let ids = dataset.cases().iter().map(|case| case.id.as_str());
        let ids: Vec<&str> = ids.filter(|id| (*id == "click") == given("--ignored")).collect();
        let ids = ids.join(",");
        dataset = dataset.only(&ids)?;
    }

    let idle = Scripted::from_fn(|request| Ok(say(&request.messages[1].content)));
    let contenders = vec![
        Contender::new("right", player("real-tools", false)?, agent_in_a_fixed_world),
        Contender::new("careless", player("real-tools", true)?, agent_in_a_fixed_world),
        Contender::new("idle", idle, agent_in_a_fixed_world),
    ];
    let folder = tempdir()?;
    let mut config = offline_config(folder.path());
    config.set("CHROMIUM_PATH", &std::env::var("CHROMIUM_PATH").unwrap_or_default());
    let summary =
        Eval::new(dataset, &config, contenders).run(&folder.path().join("run"), |_| {})?;
    for attempt in &summary.attempts {
        assert_eq!(attempt.outcome, "answered", "{attempt}");
        assert_eq!(attempt.passed, attempt.contender == "right", "{attempt}\n{}", attempt.answer);
    }
    println!("real tools: all {} attempts went as they should", summary.attempts.len());
    Ok(())
}
