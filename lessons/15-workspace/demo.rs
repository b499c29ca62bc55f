use lesson_jail::Approval;
use lesson_kit::{Lesson, Scripted, call, heading, say, show_turn};
use lesson_workspace::preview;
use miniagent::{Agent, Jail, Model, Reply, Request, Result, Tool, Value, json};
use miniagent::{console::show, tool::text_arg};
use std::{fs, path::Path, process::ExitCode, sync::Arc};

fn main() -> ExitCode {
    Lesson::new(15, "With it, adds tools that search, edit and patch files.").start(demo, live)
}

fn agent(lesson: &Lesson, model: Arc<dyn Model>) -> Result<Agent> {
    let mut agent = lesson.agent(model)?;
    lesson_workspace::add_tools(&mut agent.tools, &lesson.config.jail()?);
    Ok(agent)
}

fn live(lesson: &Lesson) -> Result<u8> {
    let mut agent = agent(lesson, lesson.client()?)?;
    let approval = if lesson.has("--yes") { Approval::yes() } else { Approval::terminal() };
    let jail = lesson.config.jail()?;
    let approval = approval.with_diff(move |question| preview(&jail, &question.call));
    approval.recheck_in(&mut agent);
    agent.hooks.push(Box::new(approval));
    lesson.chat(&mut agent)
}

fn demo(lesson: &Lesson) -> Result<()> {
    let root = lesson.config.jail()?.root;
    let task = "Order 2 has been paid. Update orders.csv.";

    heading("With a plain write_file, as in many first agents");
    open_shop(&root)?;
    let mut naive = lesson.agent(Scripted::from_fn(rewrite))?;
    naive.tools.add(PlainWrite(lesson.config.jail()?));
    show_turn(&mut naive, task);
    describe_orders(&root)?;

    heading("With edit_file");
    open_shop(&root)?;
    let edit = |old, new| {
        call("edit_file", json!({"path": "orders.csv", "old_text": old, "new_text": new}))
    };
    let script = Scripted::new([
        call("grep", json!({"pattern": "due"})),
        call("read_file", json!({"path": "orders.csv", "limit": 3})),
        edit("due", "paid"),
        edit("2, sencha, 8.50, due", "2, sencha, 8.50, paid"),
        edit("2,sencha,8.50,due\n", "2,sencha,8.50,paid\n"),
        say("Order 2 is marked as paid."),
    ]);
    show_turn(&mut agent(lesson, script)?, task);
    describe_orders(&root)?;

    heading("Two files, or neither");
    let patch = |on_menu| {
        let edits = json!([
            {"path": "prices.csv", "action": "replace", "old_text": "8.50", "new_text": "9.00"},
            {"path": "menu.md", "action": "replace", "old_text": on_menu, "new_text": "at 9.00"}]);
        call("apply_patch", json!({"edits": edits}))
    };
    let script = Scripted::new([
        patch("Sencha for 8.50"),
        call("read_file", json!({"path": "prices.csv"})),
        patch("at 8.50"),
        say("Sencha is 9.00 in both files."),
    ]);
    show_turn(&mut agent(lesson, script)?, "Raise the price of sencha to 9.00.");
    Ok(())
}

/// The orders are saved as a spreadsheet on Windows saves them, with `\r\n` after each line.
fn open_shop(root: &Path) -> Result<()> {
    let mut orders = String::from("order,tea,price,status\r\n");
    for number in 1..=1000 {
        let status = if number == 2 || number == 870 { "due" } else { "paid" };
        orders += &format!("{number},sencha,8.50,{status}\r\n");
    }
    fs::write(root.join("orders.csv"), orders)?;
    fs::write(root.join("prices.csv"), "sencha,8.50\n")?;
    Ok(fs::write(root.join("menu.md"), "Sencha at 8.50\n")?)
}

fn describe_orders(root: &Path) -> Result<()> {
    let text = fs::read_to_string(root.join("orders.csv"))?;
    let (lines, windows) = (text.lines().count(), text.matches("\r\n").count());
    show("On disk", &format!("orders.csv has {lines} lines, and {windows} end in \\r\\n"));
    Ok(())
}

/// `write_file` with none of the core's checks, to show why they are there.
struct PlainWrite(Jail);

impl Tool for PlainWrite {
    fn spec(&self) -> Value {
        json!({"name": "write_file"})
    }

    fn call(&self, args: &Value) -> Result<String> {
        fs::write(self.0.resolve(&text_arg(args, "path")?)?, text_arg(args, "content")?)?;
        Ok("Done".to_string())
    }
}

/// Reads the file, and writes back the lines that it was shown with one of them changed.
fn rewrite(request: &Request) -> Result<Reply> {
    Ok(match request.messages.as_slice() {
        [_, _] => call("read_file", json!({"path": "orders.csv"})),
        [_, _, _, seen] => {
            let lines: Vec<&str> =
                seen.content.lines().filter(|line| !line.starts_with('[')).collect();
            let content = lines.join("\n").replacen("due", "paid", 1);
            call("write_file", json!({"path": "orders.csv", "content": content}))
        }
        _ => say("Order 2 is marked as paid."),
    })
}
