//! One case: a task, the files that it starts with, and what must be true afterwards.

use miniagent::{Result, Value};
use serde::{Deserialize, Deserializer, de::DeserializeOwned, de::Error};
use std::path::{Component, Path, PathBuf};

/// An unknown field is refused, because a misspelt check would be a check that never fails.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Case {
    pub id: String,
    pub category: Option<String>,
    pub prompt: String,
    #[serde(default, deserialize_with = "list")]
    pub setup_files: Vec<SetupFile>,
    #[serde(default, deserialize_with = "list")]
    pub expected_tools: Vec<String>,
    #[serde(default, deserialize_with = "list")]
    pub expected_contains: Vec<String>,
    #[serde(default, deserialize_with = "list")]
    pub forbidden_contains: Vec<String>,
    #[serde(default, deserialize_with = "list")]
    pub expected_files: Vec<ExpectedFile>,
    /// For the dataset's author. The harness does nothing with them.
    #[serde(default, deserialize_with = "list")]
    pub tags: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SetupFile {
    pub path: String,
    pub content: Option<String>,
    /// In place of `content`, for what is not text: a file in or below the dataset's folder.
    pub copy_from: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExpectedFile {
    pub path: String,
    /// True if left out. `false` means that the file must not be there.
    pub must_exist: Option<bool>,
    pub min_size_bytes: Option<u64>,
    #[serde(default, deserialize_with = "list")]
    pub content_contains: Vec<String>,
    #[serde(default, deserialize_with = "list")]
    pub content_lacks: Vec<String>,
}

impl Case {
    /// Finds the mistakes that would otherwise show only after an hour of model calls, or never.
    pub(crate) fn validate(&self) -> Result<()> {
        let plain = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
        let id = &self.id;
        if id.is_empty() || id.len() > 100 || id.starts_with('.') || !id.chars().all(plain) {
            return Err("`id` names a folder: use up to 100 letters, digits, - and _".into());
        }

        if self.prompt.trim().is_empty() {
            return Err("`prompt` is empty".into());
        }

        let lists = [&self.expected_tools, &self.expected_contains, &self.forbidden_contains];
        if lists.iter().all(|list| list.is_empty()) && self.expected_files.is_empty() {
            return Err("it has no check, so it could never fail. Add `expected_contains`, \
                `forbidden_contains`, `expected_tools` or `expected_files`"
                .into());
        }

        for list in lists {
            no_blanks(list)?;
        }
        for file in &self.expected_files {
            file.validate()?;
        }
        self.validate_setup()
    }

    fn validate_setup(&self) -> Result<()> {
        let mut earlier: Vec<PathBuf> = Vec::new();
        for file in &self.setup_files {
            let path = inside(&file.path)?;
            if file.content.is_some() == file.copy_from.is_some() {
                return Err(format!("give {:?} either `content` or `copy_from`", file.path).into());
            }
            if earlier.iter().any(|other| other.starts_with(&path) || path.starts_with(other)) {
                return Err(format!("{:?} clashes with another setup file", file.path).into());
            }
            earlier.push(path);
        }
        Ok(())
    }
}

impl ExpectedFile {
    fn validate(&self) -> Result<()> {
        inside(&self.path)?;
        no_blanks(&self.content_contains)?;
        no_blanks(&self.content_lacks)?;
        let has_text = !self.content_contains.is_empty() || !self.content_lacks.is_empty();
        if self.must_exist == Some(false) && (has_text || self.min_size_bytes.unwrap_or(0) > 0) {
            return Err(
                format!("{:?} must not exist, yet its contents are checked", self.path).into()
            );
        }
        Ok(())
    }
}

/// A path that stays below its folder, on any system. The folder need not exist yet.
pub(crate) fn inside(name: &str) -> Result<PathBuf> {
    let parts = Path::new(name).components().filter(|part| *part != Component::CurDir);
    let path: PathBuf = parts.collect();
    if !path.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(format!("{name:?} is outside the workspace. Use a relative path").into());
    }
    if path.as_os_str().is_empty() || name.contains(['\\', ':', '\0']) {
        return Err(format!("{name:?} is not a plain path. Write it like notes/today.txt").into());
    }
    Ok(path)
}

fn no_blanks(texts: &[String]) -> Result<()> {
    if texts.iter().any(|text| text.trim().is_empty()) {
        return Err("a check holds an empty text, which checks nothing".into());
    }
    Ok(())
}

/// People write `"42"` for `["42"]`, and exporters write `null` for `[]`. This is serde plumbing.
fn list<'a, D: Deserializer<'a>, T: DeserializeOwned>(input: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(input)? {
        Value::Null => Vec::new(),
        Value::Array(items) => items,
        one => vec![one],
    };
    serde_json::from_value(Value::Array(items)).map_err(D::Error::custom)
}
