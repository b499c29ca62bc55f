//! Times the `grep` tool beside ripgrep (`rg`, which must be installed) on generated files:
//!
//!     cargo run --release -p lesson-workspace --example bench-grep -- 10000

use miniagent::{Jail, Registry, Result, json};
use std::{fs, path::Path, process::Command, time::Instant};

const RUNS: usize = 11;
/// Each is a pattern, our output mode, and ripgrep's option for the same thing.
const SEARCHES: [(&str, &str, &str); 5] = [
    ("matcha", "files_with_matches", "--files-with-matches"),
    ("matcha", "content", "--line-number"),
    ("(?i)MATCHA|rooibos", "content", "--line-number"),
    (r"order \d+7: \w+,", "count", "--count"),
    ("sencha", "content", "--line-number"),
];

fn main() -> Result<()> {
    let files = std::env::args().nth(1).map_or(Ok(10_000), |count| count.parse())?;
    let folder = lesson_kit::tempdir()?;
    let bytes = generate(folder.path(), files)?;
    let mut tools = Registry::default();
    lesson_workspace::add_tools(&mut tools, &Jail::new(folder.path())?);
    println!("{files} files, {} MB, median of {RUNS} runs", bytes / 1_000_000);

    for (pattern, mode, option) in SEARCHES {
        let args = json!({"pattern": pattern, "output_mode": mode});
        let mut rg = Command::new("rg");
        rg.args(["--no-config", "--no-require-git", option, pattern, "."]).current_dir(&folder);
        let (ours, page) = median(|| tools.find("grep")?.call(&args))?;
        let (theirs, output) = median(|| {
            let output = rg.output().map_err(|error| format!("cannot run rg: {error}"))?;
            Ok(String::from_utf8(output.stdout)?)
        })?;
        let found = output.lines().count();
        if results_in(&page) != found {
            return Err(format!("{pattern}: rg found {found}, but we found\n{page}").into());
        }
        let times = format!("grep {ours:6.1} ms  rg {theirs:6.1} ms  {:.2}x", ours / theirs);
        println!("{pattern:20} {mode:18} {found:7} results  {times}");
    }
    Ok(())
}

/// Files of 100 lines, 100 to a folder. One line in 10 has sencha, and one file in 100 has matcha.
fn generate(root: &Path, files: usize) -> Result<usize> {
    let mut bytes = 0;
    for file in 0..files {
        let mut text = String::new();
        for line in 0..100 {
            let tea = match line {
                50 if file % 100 == 0 => "matcha",
                _ if line % 10 == 1 => "sencha",
                _ => "oolong",
            };
            text += &format!("order {}: {tea}, 2 tins, packed and sent\n", file * 100 + line);
        }
        let folder = root.join(format!("week-{}", file / 100));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("orders-{file}.txt")), &text)?;
        bytes += text.len();
    }
    Ok(bytes)
}

/// Milliseconds, and the last result.
fn median(mut work: impl FnMut() -> Result<String>) -> Result<(f64, String)> {
    let (mut times, mut result) = (Vec::new(), String::new());
    for _ in 0..RUNS {
        let started = Instant::now();
        result = work()?;
        times.push(started.elapsed());
    }
    times.sort();
    Ok((times[RUNS / 2].as_secs_f64() * 1000.0, result))
}

/// The total in a page's note, or with no note its number of lines.
fn results_in(page: &str) -> usize {
    let note = page.rsplit_once(" of ").and_then(|(_, rest)| rest.split_once('.'));
    note.and_then(|(total, _)| total.parse().ok()).unwrap_or(page.lines().count())
}
