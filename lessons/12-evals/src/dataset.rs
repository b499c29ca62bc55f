//! A file of cases, one JSON object a line. All of it is checked before any of it runs.

use crate::{Case, case::inside};
use miniagent::{Jail, Result, files};
use std::{collections::HashSet, fs, path::Path};

/// Tens of thousands of cases, which is weeks of a model's time.
const LARGEST_FILE: u64 = 50_000_000;

pub struct Dataset {
    cases: Vec<Case>,
    /// The file as it was read, for the run folder.
    text: String,
    /// Where `copy_from` looks.
    folder: Jail,
}

impl Dataset {
    /// Reports every bad line at once, by its number.
    pub fn open(path: &Path) -> Result<Dataset> {
        let name = path.display();
        let text = files::read_text(path, LARGEST_FILE);
        let text = text.map_err(|error| format!("cannot read {name}: {error}"))?;
        let folder = Jail::new(std::path::absolute(path)?.parent().unwrap_or(path))?;

        let mut cases = Vec::new();
        let mut problems = Vec::new();
        let mut ids = HashSet::new();
        for (index, line) in text.lines().enumerate() {
            if line.trim().is_empty() {
                continue;
            }
            match read_case(line, &folder, &mut ids) {
                Ok(case) => cases.push(case),
                Err(error) => problems.push(format!("line {}: {error}", index + 1)),
            }
        }

        if !problems.is_empty() {
            let count = problems.len();
            problems.truncate(10);
            let problems = problems.join("\n");
            return Err(format!("{name} was not run (bad lines: {count})\n{problems}").into());
        }
        if cases.is_empty() {
            return Err(format!("{name} has no cases").into());
        }
        Ok(Dataset { cases, text, folder })
    }

    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Keeps the cases with these ids or categories, given with commas between them.
    pub fn only(mut self, names: &str) -> Result<Dataset> {
        let names: Vec<String> = names.split(',').map(|name| name.trim().to_lowercase()).collect();
        let named = |case: &Case, name: &String| {
            case.id.to_lowercase() == *name || category(case).to_lowercase() == *name
        };
        for name in &names {
            if !self.cases.iter().any(|case| named(case, name)) {
                return Err(format!("no case has the id or category {name:?}").into());
            }
        }
        self.cases.retain(|case| names.iter().any(|name| named(case, name)));
        Ok(self)
    }

    /// Copies the dataset and the files that it refers to, so that the copy can be run again.
    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        for case in &self.cases {
            for source in case.setup_files.iter().filter_map(|file| file.copy_from.as_ref()) {
                write(&folder.join(inside(source)?), &fs::read(self.folder.resolve(source)?)?)?;
            }
        }
        write(&folder.join("cases.jsonl"), self.text.as_bytes())
    }

    /// Makes a case's workspace.
    pub(crate) fn set_up(&self, case: &Case, workspace: &Path) -> Result<()> {
        fs::create_dir_all(workspace)?;
        for file in &case.setup_files {
            let bytes = match &file.copy_from {
                Some(source) => fs::read(self.folder.resolve(source)?)?,
                None => file.content.clone().unwrap_or_default().into_bytes(),
            };
            write(&workspace.join(inside(&file.path)?), &bytes)?;
        }
        Ok(())
    }
}

pub(crate) fn category(case: &Case) -> &str {
    case.category.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("other")
}

fn read_case(line: &str, folder: &Jail, ids: &mut HashSet<String>) -> Result<Case> {
    if !line.trim().starts_with('{') || line.trim() == "{" {
        return Err("write each case as one whole JSON object on one line".into());
    }
    // serde counts lines too, and to it every line is line 1.
    let explain = |error: serde_json::Error| error.to_string().replace("line 1 column", "column");
    let case: Case = serde_json::from_str(line).map_err(explain)?;
    case.validate()?;
    for source in case.setup_files.iter().filter_map(|file| file.copy_from.as_ref()) {
        if !folder.resolve(source)?.is_file() {
            return Err(format!("there is no file {source:?} beside the dataset").into());
        }
    }
    // Ids become folders, and some systems take `A` and `a` for the same folder.
    if !ids.insert(case.id.to_lowercase()) {
        return Err(format!("the id {:?} is used twice", case.id).into());
    }
    Ok(case)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, bytes)?)
}
