//! Finding the skills and AGENTS.md. One bad file costs a warning, never the agent.

use crate::{Skill, Skills, parse::Folder};
use miniagent::{Jail, Result, files::read_text};
use std::{fs, path::Path};

/// `include_str!` copies a file into the program when it is compiled.
const BUILT_IN: [&str; 2] = [
    include_str!("../built-in/fix-a-bug/SKILL.md"),
    include_str!("../built-in/total-a-table/SKILL.md"),
];
/// The first is shared with other agents. Of two skills with one name, the later is kept.
const SHELVES: [&str; 2] = [".agents/skills", "skills"];
pub const MAX_FILE_BYTES: u64 = 1_000_000;
// These two are paid for in every request.
const MAX_AGENTS_MD_BYTES: u64 = 64_000;
const MAX_SKILLS: usize = 500;

impl Skills {
    /// The built-in skills, the workspace's own, and its `AGENTS.md`.
    pub fn load(jail: &Jail) -> Skills {
        let mut skills = Skills::default();
        for text in BUILT_IN {
            skills.add("a built-in skill", Skill::parse(text));
        }
        for shelf in SHELVES {
            if let Err(error) = skills.add_shelf(jail, shelf) {
                skills.warnings.push(format!("skipped {shelf}: {error}"));
            }
        }
        skills.list.sort_by(|a, b| a.name.cmp(&b.name));
        match read_any_case(jail, "AGENTS.md", MAX_AGENTS_MD_BYTES) {
            Ok(text) => skills.agents_md = text.filter(|text| !text.is_empty()),
            Err(error) => skills.warnings.push(format!("skipped AGENTS.md: {error}")),
        }
        skills
    }

    fn add_shelf(&mut self, workspace: &Jail, shelf: &str) -> Result<()> {
        let path = workspace.root.join(shelf);
        if !path.is_dir() {
            return Ok(());
        }
        // The workspace's jail refuses dot-folders, so each shelf gets a jail of its own.
        let jail = Jail::new(&path)?;
        if jail.root != path && !SHELVES.iter().any(|other| jail.root == workspace.root.join(other))
        {
            return Err("it is a link to another place. Copy the skills into it instead".into());
        }
        for name in names_in(&jail.root)? {
            let place = format!("{shelf}/{name}");
            if jail.root.join(&name).is_dir() {
                self.add(&place, read_skill(&jail, &name, &place));
            } else if name.to_lowercase().ends_with(".md") && name.to_lowercase() != "readme.md" {
                self.add(&place, Err("a skill is a folder with a SKILL.md in it".into()));
            }
        }
        Ok(())
    }

    fn add(&mut self, place: &str, skill: Result<Skill>) {
        match skill {
            Ok(_) if self.list.len() >= MAX_SKILLS => {
                self.warnings.push(format!("skipped {place}: there are over {MAX_SKILLS} skills"));
            }
            Ok(skill) => {
                self.list.retain(|earlier| earlier.name != skill.name);
                self.list.push(skill);
            }
            Err(error) => self.warnings.push(format!("skipped {place}: {error}")),
        }
    }
}

fn read_skill(shelf: &Jail, name: &str, place: &str) -> Result<Skill> {
    let jail = Jail::new(&shelf.resolve(name)?)?;
    let text = read_any_case(&jail, "SKILL.md", MAX_FILE_BYTES)?.ok_or("it has no SKILL.md")?;
    let skill = Skill::parse(&text)?;
    if skill.name != name.to_lowercase() {
        return Err(format!("its name, {:?}, must be the same as its folder's", skill.name).into());
    }
    Ok(Skill { folder: Some(Folder { name: place.to_string(), jail }), ..skill })
}

/// `skill.md` passes for `SKILL.md` on macOS and Windows, so it does here as well.
fn read_any_case(jail: &Jail, wanted: &str, limit: u64) -> Result<Option<String>> {
    let names = names_in(&jail.root)?;
    let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)) else {
        return Ok(None);
    };
    let text = read_text(&jail.resolve(name)?, limit)?;
    Ok(Some(text.replace("\r\n", "\n").replace('\r', "\n").trim().to_string()))
}

/// Sorted, and without dot-files. Unlike lesson 15's walk it takes in what git ignores, since
/// people keep their personal skills out of git.
fn names_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.push(entry?.file_name().display().to_string());
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
