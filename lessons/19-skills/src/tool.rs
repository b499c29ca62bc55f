//! `read_skill`: a skill's instructions, or one of the files that come with it.

use crate::{Skill, Skills, load::MAX_FILE_BYTES};
use lesson_workspace::{args::optional_text, page};
use miniagent::{Registry, Result, Tool, Value, json};
use miniagent::{executor::OUTPUT_CAP, files::read_text, tool::text_arg};

/// Adds `read_skill`. The model learns the skills' names from [`Skills::prompt`].
pub fn add_tools(tools: &mut Registry, skills: &Skills) {
    let cap = tools.output_cap.unwrap_or(OUTPUT_CAP);
    tools.add(ReadSkill { skills: skills.list.clone(), cap });
}

struct ReadSkill {
    skills: Vec<Skill>,
    cap: usize,
}

impl Tool for ReadSkill {
    fn spec(&self) -> Value {
        json!({"name": "read_skill", "description": "Load a skill's instructions.",
            "parameters": {"type": "object", "required": ["name"], "properties": {
                "name": {"type": "string"},
                "file": {"type": "string", "description": "A file that the instructions mention"},
                "offset": {"type": "integer"}}}})
    }

    fn call(&self, args: &Value) -> Result<String> {
        // The name is looked up in a list and never becomes a path, so `../` leads nowhere.
        let name = text_arg(args, "name")?.trim().to_lowercase();
        let Some(skill) = self.skills.iter().find(|skill| skill.name == name) else {
            let names: Vec<&String> = self.skills.iter().map(|skill| &skill.name).collect();
            return Err(format!("no skill is named {name:?}. Use one of {names:?}").into());
        };
        let text = match (optional_text(args, "file")?, &skill.folder) {
            (None, None) => skill.body.clone(),
            // A skill's scripts are run from the workspace, so the model must know where they are.
            (None, Some(folder)) => format!("{}\n\n[Folder: {}]", skill.body, folder.name),
            (Some(file), Some(folder)) => {
                read_text(&folder.jail.resolve(&file)?, MAX_FILE_BYTES)
                    .map_err(|error| format!("cannot read {file:?} in {}: {error}", folder.name))?
            }
            (Some(_), None) => return Err("this skill has no files. Leave out `file`".into()),
        };
        page(text.lines(), args, self.cap)
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}
