//! The ten stages and the finale. Each runs the program, and looks at what it sent and what it printed.

mod part_1;
mod part_2;
mod run;

use crate::program::LEARNER;
use std::process::ExitCode;

/// It is given the program to run. Its `Err` says what the program lacks.
type Check = fn(&str) -> Result<(), String>;

const STAGES: [(&str, Check); 11] = [
    ("stage_1:_it_posts_a_message_and_prints_the_reply", part_1::stage_1),
    ("stage_2:_it_keeps_the_list,_with_a_system_prompt_first", part_1::stage_2),
    ("stage_3:_it_offers_a_tool_and_prints_the_call", part_1::stage_3),
    ("stage_4:_it_runs_the_tool_by_name_and_sends_the_result", part_1::stage_4),
    ("stage_5:_it_loops,_with_a_bound,_and_sends_errors_too", part_1::stage_5),
    ("stage_6:_it_lists_files,_and_has_a_table_of_tools", part_2::stage_6),
    ("stage_7:_it_edits_a_file,_and_its_errors_say_what_to_do", part_2::stage_7),
    ("stage_8:_its_tools_stay_inside_the_folder", part_2::stage_8),
    ("stage_9:_it_runs_a_command,_but_asks_first", part_2::stage_9),
    ("stage_10:_it_forgets_old_turns,_each_one_whole", part_2::stage_10),
    ("finale:_it_fixes_a_failing_test", part_2::finale),
];

/// How many stages pass, and what the next one lacks if there is a next one.
pub fn progress(program: &str) -> (usize, Option<String>) {
    for (index, (_, check)) in STAGES.iter().enumerate() {
        if let Err(lack) = check(program) {
            return (index, Some(lack));
        }
    }
    (STAGES.len(), None)
}

/// Checks the learner's program. It prints as `cargo test` does, which is what the runner reads.
pub fn report() -> ExitCode {
    let (passed, lack) = progress(LEARNER);
    for (index, (name, _)) in STAGES.iter().enumerate() {
        let result = match index {
            _ if index < passed => "ok",
            _ if index == passed => "FAILED",
            _ => "later",
        };
        println!("test {name} ... {result}");
    }

    let Some(lack) = lack else {
        println!("\ntest result: ok. {passed} passed; 0 failed\n");
        return ExitCode::SUCCESS;
    };
    println!("\n---- {} stdout ----\n{lack}\n\nfailures:", STAGES[passed].0);
    println!("\ntest result: FAILED. {passed} passed; 1 failed\n");
    ExitCode::FAILURE
}
