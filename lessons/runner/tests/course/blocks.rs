//! A page's fenced blocks, and what it means for one to be an excerpt.
//!
//! Indentation and blank lines don't count. A line that is only `…` or `// …` stands for any lines.
//! In a `console` block, `…` within a line stands for any text, and a first line that starts with
//! `$ ` is the command. After `<!-- numbers vary -->`, the next block's numbers match any numbers.
//! A `rust` block comes after `<!-- from: PATH -->`, which names its file from the checkout's top.

use regex::Regex;

pub struct Block {
    pub text: String,
    /// The file that it is an excerpt of.
    pub from: Option<String>,
    pattern: Regex,
}

impl Block {
    pub fn is_in(&self, source: &str) -> bool {
        let lines = source.lines().map(str::trim).filter(|line| !line.is_empty());
        self.pattern.is_match(&lines.map(|line| format!("{line}\n")).collect::<String>())
    }
}

pub fn blocks(page: &str, language: &str) -> Vec<Block> {
    let marks = r"(?<vary><!-- numbers vary -->\s*)?(?:<!-- from: (?<from>\S+) -->\s*)?";
    let fence = format!(r"(?ms){marks}^ *```{language}\r?\n(?<text>.*?)^ *```");
    let block = |found: regex::Captures| {
        let pattern = pattern(&found["text"], language == "console", found.name("vary").is_some());
        let from = found.name("from").map(|path| path.as_str().to_string());
        Block { text: found["text"].to_string(), from, pattern }
    };
    Regex::new(&fence).unwrap().captures_iter(page).map(block).collect()
}

fn pattern(text: &str, console: bool, numbers_vary: bool) -> Regex {
    let mut pattern = String::from("(?m)^");
    for (index, line) in text.lines().map(str::trim).enumerate() {
        match line {
            "" => {}
            "…" | "// …" => pattern += r"(?:.*\n)*",
            _ if console && index == 0 && line.starts_with("$ ") => {}
            _ if console => pattern += &(regex::escape(line).replace('…', ".*") + r"\n"),
            _ => pattern += &(regex::escape(line) + r"\n"),
        }
    }
    if numbers_vary {
        let number = Regex::new(r" *[0-9]+").unwrap();
        pattern = number.replace_all(&pattern, " *[0-9]+").into_owned();
    }
    Regex::new(&pattern).unwrap()
}

#[test]
fn a_block_that_has_drifted_from_its_source_is_noticed() {
    let block = &blocks("```rust\nlet a = 1;\n// …\na + 2\n```", "rust")[0];
    assert!(block.is_in("fn f() {\n    let a = 1;\n    g();\n    a + 2\n}"));
    assert!(!block.is_in("let a = 1;\na + 3"));
    assert!(!block.is_in("a + 2\nlet a = 1;"));
}

#[test]
fn numbers_must_match_unless_the_page_says_that_they_vary() {
    let page = "```console\n$ cargo lesson 4\ntook 12 ms\n```";
    assert!(!blocks(page, "console")[0].is_in("took 7 ms"));
    let varying = &blocks(&format!("<!-- numbers vary -->\n{page}"), "console")[0];
    assert!(varying.is_in("took 7 ms"));
    assert!(!varying.is_in("took 7 s"));
}
