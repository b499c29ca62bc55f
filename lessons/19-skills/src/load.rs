//! Finding the skills and AGENTS.md. A bad file gives a warning, and the agent still starts.

use crate::folder::{Folder, MAX_FILE_BYTES, names_in};
use crate::{Skill, Skills};
use miniagent::{Jail, Result, files::read_text, tools::files::read::plain_line_ends};

/// `include_str!` copies a file into the program when it is compiled.
const BUILT_IN: [&str; 2] = [
    include_str!("../built-in/fix-a-bug/SKILL.md"),
    include_str!("../built-in/total-a-table/SKILL.md"),
];
/// The first is shared with other agents. Of two skills with one name, the later is kept.
const SKILL_FOLDERS: [&str; 2] = [".agents/skills", "skills"];
// The format's own limits, in characters. A skill that breaks one is loaded with a warning.
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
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
        for folder in SKILL_FOLDERS {
            if let Err(error) = skills.add_folder(jail, folder) {
                skills.warnings.push(format!("skipped {folder}: {error}"));
            }
        }
        skills.list.sort_by(|a, b| a.name.cmp(&b.name));
        match read_any_case(jail, "AGENTS.md", MAX_AGENTS_MD_BYTES) {
            Ok(text) => skills.agents_md = text.filter(|text| !text.is_empty()),
            Err(error) => skills.warnings.push(format!("skipped AGENTS.md: {error}")),
        }
        skills
    }

    fn add_folder(&mut self, workspace: &Jail, folder: &str) -> Result<()> {
        let path = workspace.root.join(folder);
        if !path.is_dir() {
            return Ok(());
        }
        // The workspace's jail refuses dot-folders, so each of these gets a jail of its own.
        let jail = Jail::new(&path)?;
        let is_skill_folder = |name: &&str| jail.root == workspace.root.join(name);
        if !SKILL_FOLDERS.iter().any(is_skill_folder) {
            return Err("it is a link to another place. Copy the skills into it instead".into());
        }
        // One skill folder may be a link to the other, which is read under its own name.
        if jail.root != path {
            return Ok(());
        }

        for name in names_in(&jail.root)? {
            let place = format!("{folder}/{name}");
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
                for problem in self.problems(&skill) {
                    self.warnings.push(format!("loaded {place}, but {problem}"));
                }
                self.list.retain(|earlier| earlier.name != skill.name);
                self.list.push(skill);
            }
            Err(error) => self.warnings.push(format!("skipped {place}: {error}")),
        }
    }

    /// The rules of the format that a skill breaks. Other agents load such skills, so we do too.
    fn problems(&self, skill: &Skill) -> Vec<String> {
        let mut problems = Vec::new();
        let Skill { name, description, folder: Some(folder), .. } = skill else { return problems };

        let is_word = |part: &str| !part.is_empty() && part.chars().all(char::is_alphanumeric);
        if name.chars().count() > MAX_NAME || !name.split('-').all(is_word) {
            problems.push(format!("a name should be words with hyphens, in {MAX_NAME} characters"));
        } else if !folder.name.to_lowercase().ends_with(&format!("/{name}")) {
            problems.push(format!("its name, {name:?}, should be the same as its folder's"));
        }
        if description.chars().count() > MAX_DESCRIPTION {
            problems.push(format!("its description is over {MAX_DESCRIPTION} characters"));
        }

        let same_name = self.list.iter().find(|earlier| earlier.name == *name);
        if let Some(Skill { folder: Some(earlier), .. }) = same_name {
            problems.push(format!("it replaces {}, which has the same name", earlier.name));
        }
        problems
    }
}

fn read_skill(folder: &Jail, name: &str, place: &str) -> Result<Skill> {
    let jail = Jail::new(&folder.resolve(name)?)?;
    let text = read_any_case(&jail, "SKILL.md", MAX_FILE_BYTES)?.ok_or("it has no SKILL.md")?;
    let skill = Skill::parse(&text)?;
    Ok(Skill { folder: Some(Folder { name: place.to_string(), jail }), ..skill })
}

/// `skill.md` is the same as `SKILL.md` on macOS and Windows, so we accept it everywhere.
fn read_any_case(jail: &Jail, wanted: &str, limit: u64) -> Result<Option<String>> {
    let names = names_in(&jail.root)?;
    let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(wanted)) else {
        return Ok(None);
    };
    let text = read_text(&jail.resolve(name)?, limit)?;
    Ok(Some(plain_line_ends(&text).trim().to_string()))
}
