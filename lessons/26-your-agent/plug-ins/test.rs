//! Each row of PARTS.md's tables compiles in the new project, and gives an agent that answers.

#[path = "../template/src/count_words.rs"]
mod count_words;
#[path = "../template/src/stand_in.rs"]
mod stand_in;

#[allow(dead_code)] // each copy has a `main` of its own
mod copies {
    include!(concat!(env!("OUT_DIR"), "/rows.rs"));
}

use lesson_jail::Approval;
use lesson_kit::{Scripted, offline_config, say, tempdir};
use lesson_streaming::StopFlag;
use miniagent::{Agent, Config, Model, Outcome, Result};
use std::sync::Arc;

type BuildAgent = fn(&Config, Arc<dyn Model>, &StopFlag, Approval) -> Result<Agent>;
/// The lesson's folder, the import, and the copy's `build_agent`.
type Row = (&'static str, &'static str, BuildAgent);

#[test]
fn every_row_names_the_folder_of_its_crate() {
    assert!(copies::ROWS.len() >= 14, "the page's tables were not found");
    for (folder, import, _) in copies::ROWS {
        let name = import.trim_start_matches("use ").split("::").next().unwrap().replace('_', "-");
        let dependency = format!("\n{name} = {{ path = \"../../{folder}\" }}");
        assert!(include_str!("Cargo.toml").contains(&dependency), "{folder}: {import}");
    }
}

#[test]
fn every_row_gives_an_agent_that_answers() {
    // Some rows make files in the current folder.
    let folder = tempdir().unwrap();
    std::env::set_current_dir(&folder).unwrap();
    let config = offline_config(&folder.path().join("workspace"));

    for (_, import, build_agent) in copies::ROWS {
        // Text ReAct needs its marker before an answer, and the other rows do not mind it.
        let model = Scripted::new([say("Final Answer: Hello.")]);
        let agent = build_agent(&config, model, &StopFlag::default(), Approval::nobody());
        let outcome = agent.unwrap_or_else(|error| panic!("{import}: {error}")).run("Hello");

        let answered = matches!(&outcome, Outcome::Answered(text) if text.ends_with("Hello."));
        assert!(answered, "{import}: {outcome:?}");
    }
}
