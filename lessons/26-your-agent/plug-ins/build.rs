//! Makes one copy of the template's main.rs for each row of PARTS.md's tables, with that row's
//! import and lines pasted in where the page says. test.rs compiles and runs the copies.

use std::{env, fs, path::Path};

const PAGE: &str = include_str!("../PARTS.md");
const MAIN: &str = include_str!("../template/src/main.rs");
const PLACE: &str = "// Add your own tools, and parts from the lessons, here.";
const FIRST_LINE: &str =
    "// The tools, the guards and the saved conversation of the `miniagent` command.";
const PLAIN_RUN: &str = "agent.run(task)";

fn main() {
    let mut modules = String::new();
    let mut rows = String::new();
    for (index, row) in PAGE.lines().filter(|line| line.contains("| `use ")).enumerate() {
        let cells: Vec<String> = row.split('|').map(code_in).collect();
        let (folder, import, lines) = (&cells[2], &cells[3], &cells[4]);

        modules += &format!("mod row_{index} {{\n{import}\n{}\n}}\n", main_with(lines));
        rows += &format!("({folder:?}, {import:?}, row_{index}::build_agent),\n");
    }

    let code = format!("{modules}\npub const ROWS: &[crate::Row] = &[\n{rows}];\n");
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("rows.rs"), code).unwrap();
}

/// The text between backticks in one cell of a table.
fn code_in(cell: &str) -> String {
    let spans: Vec<&str> = cell.split('`').skip(1).step_by(2).collect();
    spans.join("\n")
}

fn main_with(lines: &str) -> String {
    // An expression replaces `agent.run(task)`, and a new `model` comes before the agent.
    let old = match lines {
        _ if lines.ends_with(')') => PLAIN_RUN,
        _ if lines.starts_with("let model") => FIRST_LINE,
        _ => PLACE,
    };
    assert_eq!(MAIN.matches(old).count(), 1, "main.rs should have {old:?} once");

    // The copies share the template's other files, which test.rs brings in.
    let (_, from_imports) = MAIN.split_once("mod tests;").unwrap();
    format!("use crate::{{count_words, stand_in}};{}", from_imports.replace(old, lines))
}
