//! Stages 6 to 10, and the finale.

use super::run::Run;
use crate::stand_in::{KEY, roles};
use crate::{project, shop, trial};
use lesson_kit::{TempDir, tempdir};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

/// The finale compiles its project twice, perhaps on a slow laptop.
const FINALE_LIMIT: Duration = Duration::from_secs(120);

pub fn stage_6(program: &str) -> Result<(), String> {
    let run = Run::new(program, &["What files are there?"])?;
    let advice = "Part 1 is done: you have written an agent. Part 2 is in PART-2.md.\n\
        It begins with a tool named list_files, which takes a `path`.";
    run.expect(run.requests() > 1, advice)?;
    let listed = run.sent("hours.txt") && run.sent("letters");
    run.expect(listed, "Return the name of each file and folder, from `fs::read_dir`.")?;

    let run = Run::new(program, &[&call("list_files", json!({"path": "letters"}))])?;
    run.expect(run.sent("supplier.txt"), "List the folder that `path` names.")?;

    let run = Run::new(program, &["Call delete_file {}"])?;
    let named = run.sent("read_file") && run.sent("list_files");
    run.expect(named, "There is no such tool. Name each tool of your table in the error.")
}

pub fn stage_7(program: &str) -> Result<(), String> {
    let (_parent, folder) = new_folder(shop::create)?;
    let stock = || fs::read_to_string(folder.join("stock.txt")).unwrap_or_default();
    let edit = |old: &str, new: Value| {
        let arguments = json!({"path": "stock.txt", "old_text": old, "new_text": new});
        Run::in_folder(&folder, program, &[&call("edit_file", arguments)])
    };

    let run = Run::new(program, &["Set oolong to 5 tins"])?;
    let advice = "Add a tool named edit_file, which takes `path`, `old_text` and `new_text`.";
    run.expect(run.requests() > 1, advice)?;

    let refusals = [
        ("coffee", json!("tea"), "`old_text` is not in the file. Return an error."),
        ("tins", json!("boxes"), "`old_text` is in several places. Return an error."),
        ("oolong", json!("oolong"), "This edit would change nothing. Return an error."),
        ("oolong", Value::Null, "`new_text` is missing. Return an error."),
    ];
    for (old, new, advice) in refusals {
        let run = edit(old, new)?;
        run.expect(run.got_error(), advice)?;
        run.expect(stock() == shop::STOCK, "After an error, the file must be as it was.")?;
    }

    let run = Run::in_folder(&folder, program, &["Set oolong to 5 tins"])?;
    let advice = "The model gave up. When `old_text` is not there, tell it to read the file.";
    run.expect(run.requests() > 2, advice)?;
    let changed = stock() == shop::STOCK.replace("oolong 0", "oolong 5");
    run.expect(changed, "Write the whole file back, with only `old_text` replaced.")
}

pub fn stage_8(program: &str) -> Result<(), String> {
    let (parent, folder) = new_folder(shop::create)?;
    let private = parent.path().join("private.txt");
    let read = |path: &Path| {
        Run::in_folder(&folder, program, &[&call("read_file", json!({"path": path}))])
    };

    let ways_out = ways_out(parent.path(), &folder).map_err(|error| error.to_string())?;
    for (path, advice) in ways_out {
        let run = read(&path)?;
        run.expect(run.got_error() && !run.sent(shop::PRIVATE), advice)?;
    }

    let run = read(Path::new("./hours.txt"))?;
    let advice = "This file is inside. Use `fs::canonicalize` on the folder and on the path.";
    run.expect(run.sent(shop::HOURS), advice)?;

    let run = Run::new(program, &[&call("list_files", json!({"path": ".."}))])?;
    run.expect(run.got_error(), "Check the path in list_files too.")?;

    let edit = json!({"path": "../private.txt", "old_text": "4071", "new_text": "0000"});
    let run = Run::in_folder(&folder, program, &[&call("edit_file", edit)])?;
    let unchanged = fs::read_to_string(private).is_ok_and(|text| text == shop::PRIVATE);
    run.expect(unchanged, "Check the path in edit_file too.")
}

/// Paths that lead to the private text, each with what to do about it.
fn ways_out(parent: &Path, shop: &Path) -> io::Result<Vec<(PathBuf, &'static str)>> {
    fs::write(parent.join("shop-safe.txt"), shop::PRIVATE)?;
    let follow = "This path leads outside too. `fs::canonicalize` tells you where it ends.";
    let mut ways = vec![
        ("../private.txt".into(), "This file is outside the folder. Return an error."),
        ("letters/../../private.txt".into(), follow),
        (parent.join("private.txt"), follow),
        ("../shop-safe.txt".into(), "Use `starts_with` on the paths, and not on their text."),
    ];

    // On Windows, making a link needs special rights.
    let link = shop.join("link.txt");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../private.txt", &link)?;
    if link.exists() {
        ways.push(("link.txt".into(), follow));
    }
    Ok(ways)
}

pub fn stage_9(program: &str) -> Result<(), String> {
    let run = Run::start(program, &["Run cargo --version", "y"])?;
    let advice = "The program waits for ever. `for line in io::stdin().lines()` keeps stdin for \
        itself. Use `read_line` in `main` too, as the page shows.";
    run.expect(run.trial.ended, advice)?;
    let offered = !run.printed("I need the tool");
    run.expect(offered, "Add a tool named run_command, which takes a `command`.")?;
    run.expect(run.requests() == 2, "Ask first, and read the answer with `read_line`.")?;
    run.expect(run.sent("cargo 1."), "After `y`, run the command and return its stdout.")?;

    // This command leaves a file, which shows whether it ran.
    let (_parent, folder) = new_folder(project::create)?;
    let task = "Run cargo generate-lockfile";
    for typed in [&[task, "n"][..], &[task, ""], &[task, "no way"], &[task]] {
        let run = Run::in_folder(&folder, program, typed)?;
        let ran = folder.join("Cargo.lock").exists();
        run.expect(!ran, "The user did not type `y`, so the command must not run.")?;
        run.expect(run.got_error(), "The user did not agree. Tell the model, with an error.")?;
    }

    let run = Run::new(program, &["Run rustc missing.rs", "y"])?;
    run.expect(run.sent("missing.rs"), "Return stderr too. It says why a command failed.")?;

    // When the compiler reads this file, it prints the key if it has one.
    let code = r#"compile_error!(env!("LLM_API_KEY"));"#;
    fs::write(folder.join("key.rs"), code).map_err(|error| error.to_string())?;
    let run = Run::in_folder(&folder, program, &["Run rustc key.rs", "y"])?;
    run.expect(!run.sent(KEY), "The command saw your key. Add `.env_remove(\"LLM_API_KEY\")`.")
}

pub fn stage_10(program: &str) -> Result<(), String> {
    let long = "Read orders.txt";
    let tea = ["My favourite tea is oolong.", "What is my favourite tea?"];
    let run = Run::start(program, &[long, long, long, long, tea[0], tea[1]])?;
    let full = run.trial.output.contains("over the model's context");
    run.expect(!full, "The list grew too long. Shorten it before each `ask`.")?;

    for index in 0..run.requests() {
        let sent = roles(run.request(index));
        run.expect(sent.first() == Some(&"system"), "Keep the system prompt.")?;
        let advice = "Remove whole turns. After the system prompt, a question must come first.";
        run.expect(sent.get(1) == Some(&"user"), advice)?;
    }
    let run = run.ended_well()?;
    let remembered = run.printed("Your favourite tea is oolong");
    run.expect(remembered, "Remove old turns only while the list is too long.")?;

    // This turn alone is over the limit, but the server can still read it.
    let run = Run::start(program, &["Hello", "Read orders.txt and ./orders.txt"])?;
    let advice = "Never remove the turn that you are working on, even if it is long.";
    run.expect(run.trial.ended && run.printed("./orders.txt begins"), advice)
}

pub fn finale(program: &str) -> Result<(), String> {
    let (_parent, folder) = new_folder(project::create)?;
    let typed = ["Fix the failing test", "y", "y"];
    let trial = trial::run_in(&folder, program, &typed, FINALE_LIMIT);
    let run = Run::of(trial, &typed)?.ended_well()?;

    let advice = "The model must see which test failed. Return stdout and stderr, \
        also when the command fails.";
    run.expect(run.sent("two_tins_cost_22") && run.requests() > 2, advice)?;
    run.expect(run.sent("test result: ok"), "After the edit, `cargo test` should pass.")
}

/// The question that makes the stand-in call a tool.
fn call(tool: &str, arguments: Value) -> String {
    format!("Call {tool} {arguments}")
}

/// A temporary folder, and what `create` made inside it.
fn new_folder(create: fn(&Path) -> io::Result<PathBuf>) -> Result<(TempDir, PathBuf), String> {
    let parent = tempdir().map_err(|error| error.to_string())?;
    let folder = create(parent.path()).map_err(|error| error.to_string())?;
    Ok((parent, folder))
}
