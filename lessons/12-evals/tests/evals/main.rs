mod datasets;
mod harness;
mod judge;
mod reading;
#[path = "../../scripts.rs"]
mod scripts;

use lesson_common::files::unused_path;
use lesson_evals::{Contender, Dataset, Eval, Summary};
use lesson_kit::{TempDir, offline_config, tempdir};
use miniagent::{Config, Model, Result, Value, config::standard_agent};
use std::{fs, path::PathBuf, sync::Arc};

/// A folder for one test, with offline settings.
struct Bench {
    folder: TempDir,
    config: Config,
}

impl Bench {
    fn new() -> Bench {
        let folder = tempdir().unwrap();
        Bench { config: offline_config(&folder.path().join("unused")), folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn open(&self, text: &str) -> Result<Dataset> {
        fs::write(self.path("cases.jsonl"), text).unwrap();
        Dataset::open(&self.path("cases.jsonl"))
    }

    fn eval(&self, cases: &[Value], model: Arc<dyn Model>) -> Eval {
        let text: String = cases.iter().map(|case| format!("{case}\n")).collect();
        let contenders = vec![Contender::new("plain", model, standard_agent)];
        Eval::new(self.open(&text).unwrap(), &self.config, contenders)
    }

    fn run(&self, eval: &Eval) -> Summary {
        eval.run(&unused_path(self.folder.path(), "run", ""), |_| {}).unwrap()
    }
}

/// The cells of the table's row with this label.
fn row(summary: &Summary, label: &str) -> String {
    let table = summary.to_string();
    let cells = table.lines().find_map(|line| line.strip_prefix(label));
    cells.unwrap_or_else(|| panic!("{table}")).split_whitespace().collect::<Vec<_>>().join(" ")
}
