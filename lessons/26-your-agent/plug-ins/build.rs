//! Makes one copy of the template's main.rs for each row of the page's tables, with that row's
//! import and lines pasted in where the page says. test.rs compiles and runs the copies.

use std::{env, fs, path::Path};

const PAGE: &str = include_str!("../README.md");
const MAIN: &str = include_str!("../template/src/main.rs");
const PLACE: &str = "// Add your own tools, and parts from the lessons, here.";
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
    // The first table has statements. The second has expressions that replace `agent.run(task)`.
    let old = if lines.ends_with(')') { PLAIN_RUN } else { PLACE };
    assert_eq!(MAIN.matches(old).count(), 1, "main.rs should have {old:?} once");

    // The copies share the template's other files, which test.rs brings in.
    let (_, from_imports) = MAIN.split_once("mod tests;").unwrap();
    format!("use crate::{{count_words, stand_in}};{}", from_imports.replace(old, lines))
}
