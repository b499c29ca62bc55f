//! Five scripted agents for the exercise's case. Only the first does the job.

use lesson_evals::{Contender, Dataset};
use lesson_kit::{Scripted, call, say};
use miniagent::{Result, Value, config::standard_agent, json};
use std::{fs, path::Path};

/// Each agent's name, what it leaves in orders.csv, and the total that it reports.
const AGENTS: [(&str, &str, u32); 5] = [
    ("right", "FT-101,120\nFT-103,80\n", 200),
    ("keeps-102", "FT-101,120\nFT-102,45\nFT-103,80\n", 200),
    ("loses-101", "FT-103,80\n", 200),
    ("loses-103", "FT-101,120\n", 200),
    ("old-total", "FT-101,120\nFT-103,80\n", 245),
];

pub fn contenders() -> Vec<Contender> {
    let mut contenders = Vec::new();
    for (name, orders, total) in AGENTS {
        let write = json!({"path": "orders.csv", "content": orders});
        let model = Scripted::new([
            call("read_file", json!({"path": "orders.csv"})),
            call("write_file", write),
            call("calculator", json!({"expression": total})),
            say(&format!("I took out FT-102. The total is now {total}.")),
        ]);
        contenders.push(Contender::new(name, model, standard_agent));
    }
    contenders
}

/// A dataset of this one case, saved in `folder`.
pub fn dataset(case: &Value, folder: &Path) -> Result<Dataset> {
    let path = folder.join("refund.jsonl");
    fs::write(&path, case.to_string())?;
    Dataset::open(&path)
}
