//! Reading a SKILL.md: YAML between two `---` lines, and then Markdown.

use crate::Skill;
use miniagent::Result;
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

// Far above the format's own limits, which only give a warning. Every request carries these two.
const MAX_NAME: usize = 256;
const MAX_DESCRIPTION: usize = 8192;
const MAX_YAML_TOKENS: usize = 1000;

impl Skill {
    /// Reads the text of a SKILL.md. Fields other than `name` and `description` are ignored.
    pub fn parse(text: &str) -> Result<Skill> {
        let mut lines = text.trim_start_matches('\u{feff}').trim_start().lines();
        if lines.next().map(str::trim_end) != Some("---") {
            return Err("it must start with a line of ---, then `name:` and `description:`".into());
        }
        let lines: Vec<&str> = lines.collect();
        let end = lines.iter().position(|line| line.trim_end() == "---");
        let end = end.ok_or("the front matter has no closing line of ---")?;
        let front = front_matter(&lines[..end])?;

        let name = field(&front, "name", MAX_NAME)?.to_lowercase();
        let description = field(&front, "description", MAX_DESCRIPTION)?;
        let body = lines[end + 1..].join("\n").trim().to_string();
        Ok(Skill { name, description, body, folder: None })
    }
}

fn front_matter(lines: &[&str]) -> Result<Yaml> {
    let mut yaml = String::from("---\n"); // so that an error's line number is the file's
    for line in lines {
        yaml += &quote_description(line);
        yaml += "\n";
    }
    // A few aliases can stand for gigabytes, and deep nesting can overflow the stack.
    for (count, token) in Scanner::new(yaml.chars()).enumerate() {
        if count > MAX_YAML_TOKENS || matches!(token.1, TokenType::Alias(_)) {
            return Err("the front matter is too long, or uses a YAML alias (*name)".into());
        }
    }
    let invalid = |error| format!("the front matter is not valid YAML: {error}");
    Ok(YamlLoader::load_from_str(&yaml).map_err(invalid)?.pop().unwrap_or(Yaml::Null))
}

/// People write `description: Use when: order #12 is late`. To YAML that second colon is an error
/// and the `#` starts a comment, so such a value is rewritten as a block, where both are text.
fn quote_description(line: &str) -> String {
    let (key, value) = line.split_once(':').unwrap_or_default();
    let value = value.trim();
    let plain = !value.starts_with(['"', '\'', '>', '|']);
    let misread = value.contains(": ") || value.contains(" #") || value.ends_with(':');
    if key.eq_ignore_ascii_case("description") && plain && misread {
        return format!("{key}: >\n {value}");
    }
    line.to_string()
}

/// A required field, on one line, so that it cannot look like another part of the prompt.
fn field(front: &Yaml, name: &str, limit: usize) -> Result<String> {
    let is_wanted = |key: &Yaml| key.as_str().is_some_and(|key| key.eq_ignore_ascii_case(name));
    let found = front.as_hash().into_iter().flatten().find(|(key, _)| is_wanted(key));
    let text = match found {
        Some((_, Yaml::String(text))) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        None | Some((_, Yaml::Null)) => String::new(),
        Some(_) => return Err(format!("`{name}` is not text. Put it in quotes").into()),
    };
    match text.chars().count() {
        0 => Err(format!("the front matter has no `{name}: …` line").into()),
        length if length > limit => Err(format!("`{name}` is over {limit} characters").into()),
        _ => Ok(text),
    }
}
