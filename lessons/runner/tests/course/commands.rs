//! Every command on a page works as pasted in bash, zsh and PowerShell, or has a second form.
//!
//! A command is a line of an `sh` block, a line of any other block that starts with `$ `, or a
//! piece of code within a sentence. What PowerShell cannot run needs a `powershell` block as the
//! next block, or `<!-- not for Windows -->` above its own. Settings go in an `ini` block.

use lesson_runner::root;
use regex::Regex;
use std::fs;
use std::sync::LazyLock;

/// A pattern, and what is wrong with a command that matches it.
type Rules = LazyLock<Vec<(Regex, &'static str)>>;

/// The programs that take the same arguments in each shell.
const PORTABLE: &str = "cargo|rustup|git|npm|npx|node|ollama|llama-server|docker|miniagent|\
    my-agent|cd|cp|mkdir|cat|echo";

// In these rules, `'q'` stands for a quoted text. See `simplified`.
static ZSH: Rules = LazyLock::new(|| {
    rules(&[
        (r"(^|\s)#", "zsh does not take `#` as a comment. Say it in a sentence"),
        (r"[?\[]", "zsh takes `?` and `[` as a pattern for files. Put quotes around it"),
        (r"!", "`!` repeats an old command, even in double quotes"),
    ])
});

static POWERSHELL: Rules = LazyLock::new(|| {
    rules(&[
        (r"^\w+=", "PowerShell has no NAME=value. Put the setting in .env, in an `ini` block"),
        (r"[<>]", "PowerShell has no `<`, and its `>` writes UTF-16"),
        (r"~/", "PowerShell may pass `~/` on as it is"),
        (r"&|\|\|", "Windows PowerShell has no `&`, `&&` or `||`. Use two lines"),
        (r"\\", "PowerShell takes `\\` as a plain character"),
        (r"[$`{(@]", "PowerShell reads `$`, `{`, `(`, `@` and backticks in its own way"),
        (r#"""#, "Windows PowerShell drops a double quote inside an argument"),
    ])
});

fn rules(rules: &[(&str, &'static str)]) -> Vec<(Regex, &'static str)> {
    rules.iter().map(|(pattern, why)| (Regex::new(pattern).unwrap(), *why)).collect()
}

/// Replaces each quoted text with `'q'`, and the characters in it that a shell still acts on.
fn simplified(command: &str) -> String {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"'[^']*'|"(?:\\.|[^"\\])*""#).unwrap());
    let simplify = |found: &regex::Captures| {
        let (quote, inside) = (&found[0][..1], &found[0][1..found[0].len() - 1]);
        let special = if quote == "'" { "\"" } else { "\"$`!" };
        format!("'q'{}", inside.replace(|c| !special.contains(c), ""))
    };
    QUOTED.replace_all(command, simplify).into_owned()
}

fn fault(command: &str, has_second_form: bool) -> Option<&'static str> {
    let command = simplified(command.trim());
    let broken = |rules: &Rules| Some(rules.iter().find(|(rule, _)| rule.is_match(&command))?.1);
    if has_second_form || broken(&ZSH).is_some() {
        return broken(&ZSH);
    }

    let mut programs = command.split('|').filter_map(|part| part.split_whitespace().next());
    let is_portable = programs.all(|program| PORTABLE.split('|').any(|name| name == program));
    broken(&POWERSHELL).or((!is_portable).then_some("PowerShell lacks this, or has another"))
}

fn faults(page: &str) -> Vec<String> {
    let parts: Vec<&str> = page.split("```").collect();
    let mut faults = Vec::new();

    for index in (1..parts.len()).step_by(2) {
        let has_second_form = parts[index - 1].trim_end().ends_with("<!-- not for Windows -->")
            || parts.get(index + 2).is_some_and(|next| next.starts_with("powershell"));
        let mut lines = parts[index].lines();
        let is_shell = ["sh", "bash", "zsh", "shell"].contains(&lines.next().unwrap_or_default());

        for line in lines {
            let command = if is_shell { Some(line) } else { line.strip_prefix("$ ") };
            if let Some(why) = command.and_then(|command| fault(command, has_second_form)) {
                faults.push(format!("{line}\n      {why}"));
            }
        }
    }

    // A sentence may show a usage such as `cargo lesson run N ["task"]`, so it has fewer rules.
    let in_prose = r#"`([A-Z_]+=[^\s`'"]* (cargo|ollama|miniagent|npm) |(export|curl) )[^`]*`"#;
    let in_prose = Regex::new(in_prose).unwrap();
    for paragraph in parts.iter().step_by(2).flat_map(|prose| prose.split("\n\n")) {
        for found in in_prose.find_iter(paragraph).filter(|_| !paragraph.contains("PowerShell")) {
            faults.push(format!("{}\n      say how to do this in PowerShell", found.as_str()));
        }
    }
    faults
}

#[test]
fn every_command_works_as_pasted_in_each_shell() {
    let mut pages = crate::pages();
    pages.extend(crate::files(&root().join("lessons"), "in"));

    let mut report = String::new();
    for page in pages.iter().filter(|page| crate::is_chosen(page)) {
        let text = fs::read_to_string(page).unwrap().replace("{{name}}", "my-agent");
        for fault in faults(&text) {
            report += &format!("{}: {fault}\n", page.strip_prefix(root()).unwrap().display());
        }
    }
    assert!(report.is_empty(), "\n{report}\nThe top of commands.rs says what a second form is.");
}

#[test]
fn a_command_that_fails_in_one_shell_is_noticed() {
    let page = |command: &str| format!("```sh\n{command}\n```\n");
    let not_in_powershell = [
        "LESSON=3 cargo test",
        "echo KEY=1 >> .env",
        "cp .env ~/.config/miniagent/.env",
        "curl http://127.0.0.1:8000",
        "cargo test | tail",
        "cd agent && cargo test",
        r#"cargo run -- '{"tins": 4}'"#,
        r#"cargo run -- "It costs $5""#,
    ];
    for command in not_in_powershell {
        assert_eq!(faults(&page(command)).len(), 1, "{command}");
        assert!(faults(&(page(command) + "```powershell\nanother\n```")).is_empty(), "{command}");
    }
    for command in ["cargo test # all", "# all", "cargo run -- Why?", r#"cargo run -- "Hi!x""#] {
        assert_eq!(faults(&(page(command) + "```powershell\nanother\n```")).len(), 1, "{command}");
    }

    assert_eq!(faults("```console\n$ cargo lesson 1 # demo\n```").len(), 1);
    assert_eq!(faults("Run `LESSON=3 cargo test` first.").len(), 1);
    assert!(faults(&page(r#"cargo run -- "Is it (12+8)*3 > 50? See #2, 'tea'""#)).is_empty());
}
