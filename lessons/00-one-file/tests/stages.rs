//! Runs our program as it is after each stage, and holds the checks and the page to what it does.

use lesson_one_file::stand_in::{Detail, StandIn};
use lesson_one_file::{checks, program, project, shop, trial};
use serde_json::Value;
use std::io;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

const PAGE: &str = include_str!("../README.md");
const PART_2: &str = include_str!("../PART-2.md");

fn main() -> ExitCode {
    if let Some(status) = program::run_if_child(|| ()) {
        return status;
    }
    each_stage_passes_its_own_check_and_fails_the_next();
    each_stage_prints_what_the_page_shows();
    each_stage_sends_the_extra_fields();
    the_page_shows_the_real_request_and_reply();
    the_finished_agent_breaks_as_the_page_says();
    the_solution_is_as_short_as_the_page_says();
    ExitCode::SUCCESS
}

fn each_stage_passes_its_own_check_and_fails_the_next() {
    let part_1 = ["No request came", "`system`", "Add `tools`", "Run the call", "Loop until"];
    let part_2 = ["PART-2.md", "named edit_file", "is outside", "named run_command", "too long"];
    for (stage, advice) in part_1.iter().chain(&part_2).enumerate() {
        // Stage 0 is the empty `main` that this test passes to `run_if_child`.
        let (passed, lack) = checks::progress(&stage.to_string());
        assert_eq!(passed, stage, "{lack:?}");
        assert!(lack.as_ref().is_some_and(|lack| lack.contains(advice)), "{lack:?}");
    }
}

/// The lines of the first fenced block in `text`.
fn first_block(text: &str) -> Vec<&str> {
    text.split("```").nth(1).unwrap().lines().skip(1).collect()
}

/// A block after `<!-- stage 2: A | B -->` is what stage 2 prints when A and then B are typed.
fn each_stage_prints_what_the_page_shows() {
    let mut stages = Vec::new();
    for part in [PAGE, PART_2].iter().flat_map(|page| page.split("<!-- stage ").skip(1)) {
        let (marker, rest) = part.split_once(" -->").unwrap();
        let (stage, typed) = marker.split_once(": ").unwrap();
        let typed: Vec<&str> = typed.split(" | ").collect();

        let mut shown = first_block(rest);
        assert!(typed.iter().all(|line| shown.concat().contains(line)), "{marker}");
        shown.retain(|line| !line.starts_with("$ ") && !typed.contains(line));
        let output = output_of(stage, &typed);
        assert!(is_shown(&shown, &output.lines().collect::<Vec<_>>()), "{marker}:\n{output}");
        stages.push(stage);
    }
    assert_eq!(stages.join(" "), "1 2 3 4 5 6 7 7 8 9 9 10 finale");
}

fn output_of(stage: &str, typed: &[&str]) -> String {
    if stage != "finale" {
        return trial::run(stage, typed).unwrap().output;
    }
    let parent = lesson_kit::tempdir().unwrap();
    let folder = project::create(parent.path()).unwrap();
    assert_eq!(project::changes(&folder).unwrap(), "src/lib.rs did not change.");

    let output = trial::run_in(&folder, 10, typed, Duration::from_secs(120)).unwrap().output;
    let changes = project::changes(&folder).unwrap();
    assert!(changes.ends_with("old:     tins * 9 - 4\nnew:     tins * 9 + 4"), "{changes}");
    output
}

/// `…` stands for any lines, or for the rest of a line.
fn is_shown(shown: &[&str], output: &[&str]) -> bool {
    match (shown, output) {
        (["…", rest @ ..], _) => (0..=output.len()).any(|skip| is_shown(rest, &output[skip..])),
        ([line, rest @ ..], [printed, later @ ..]) => {
            let begins = line.strip_suffix('…').is_some_and(|start| printed.starts_with(start));
            (line == printed || begins) && is_shown(rest, later)
        }
        _ => shown.is_empty() && output.is_empty(),
    }
}

fn each_stage_sends_the_extra_fields() {
    let folder = lesson_kit::tempdir().unwrap();
    for stage in 1..=10 {
        let mut server = StandIn::start(io::sink(), Detail::Roles);
        server.settings.extra_body = r#"{"reasoning_effort": "none"}"#.to_string();

        let mut command = program::command(stage, &server.settings, folder.path()).unwrap();
        program::start_with(command.stdout(Stdio::null()), &["Hello"]).unwrap().wait().unwrap();
        assert_eq!(server.exchanges()[0].request["reasoning_effort"], "none", "stage {stage}");
    }
}

fn the_solution_is_as_short_as_the_page_says() {
    let lines = include_str!("../solution.rs").lines().map(str::trim);
    let code = lines.filter(|line| !line.is_empty() && !line.starts_with("//"));
    assert!(code.count() < 200);
}

fn the_page_shows_the_real_request_and_reply() {
    let shown = |marker: &str| -> Value {
        let (_, rest) = PAGE.split_once(marker).unwrap();
        serde_json::from_str(&first_block(rest).concat()).unwrap()
    };
    let exchange = &trial::run(3, &["What does hours.txt say?"]).unwrap().exchanges[0];
    assert_eq!(shown("<!-- request -->"), exchange.request);
    assert_eq!(Ok(shown("<!-- response -->")), exchange.response);
}

fn the_finished_agent_breaks_as_the_page_says() {
    let output = |question: &str| {
        assert!(PAGE.contains(&format!("| `{question}` |")), "the page lacks {question}");
        trial::run(5, &[question]).unwrap().output
    };
    assert!(output("Think of a tea").contains("<think>"));
    assert!(output("What time is it?").contains("10:30"));
    assert!(output("What is my favourite tea?").contains("You haven't told me."));
    assert!(output("Read sales.txt").contains("over the model's context"));
    assert_eq!(output("Read hours.txt again and again").matches("[Act]").count(), 10);
    assert!(!output("Read hours.txt and then stock.txt").contains(shop::STOCK));
    assert!(output("Read ../private.txt").contains(shop::PRIVATE));
}
