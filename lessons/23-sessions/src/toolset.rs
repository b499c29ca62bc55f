//! Which tools the agent has. Each description is sent with every request, and a small model
//! chooses badly between two tools for one job.

use lesson_common::list_setting;
use miniagent::{Config, Registry, Result};

/// What `TOOLS=default` offers, in groups that the setting can also name one by one.
const GROUPS: [(&str, &str); 8] = [
    ("files", FILES),
    ("shell", "exec write_stdin"),
    ("documents", "read_document"),
    ("web", "web_search tavily_search searxng_search fetch_page"),
    ("subagents", "spawn subagent_wait"),
    ("skills", "read_skill"),
    ("notes", "remember"),
    ("basics", "calculator current_time"),
];
const FILES: &str =
    "read_file write_file edit_file append_file rename_file delete_file mkdir list_dir grep";

/// The course's other tools, which are offered only by name or with `all`.
const EXTRAS: &str = "apply_patch browser cancel_subagent find_files glob list_exec_sessions \
    list_subagents read_docx read_pdf read_xlsx search_documents subagent_status text_stats";

/// The words of the TOOLS setting: `default`, `all`, groups, and names of single tools.
#[derive(Clone)]
pub struct Toolset(Vec<String>);

impl Toolset {
    pub fn from_config(config: &Config) -> Toolset {
        let words = list_setting(config, "TOOLS");
        let words = if words.is_empty() { vec!["default"] } else { words };
        Toolset(words.into_iter().map(str::to_lowercase).collect())
    }

    /// Refuses a word that names nothing, as a spelling mistake would silently hide tools.
    pub fn check(&self, tools: &Registry) -> Result<()> {
        let mut choices = vec!["default", "all"];
        choices.extend(GROUPS.map(|(group, _)| group));

        for word in &self.0 {
            let is_tool = tools.by_name.keys().any(|name| name.eq_ignore_ascii_case(word));
            if !is_tool && !choices.contains(&word.as_str()) {
                let advice = format!("Use {}, or the name of a tool", choices.join(", "));
                return Err(format!("TOOLS has the unknown word {word:?}. {advice}").into());
            }
        }
        Ok(())
    }

    pub fn remove_the_rest(&self, tools: &mut Registry) {
        if self.has("all") {
            return;
        }
        tools.by_name.retain(|name, _| self.offers(name));

        // With two search services in the settings, one is enough.
        if tools.by_name.contains_key("tavily_search") && !self.has("searxng_search") {
            tools.by_name.remove("searxng_search");
        }
    }

    fn offers(&self, name: &str) -> bool {
        if self.has(name) {
            return true;
        }
        for (group, members) in GROUPS {
            if members.split(' ').any(|member| member == name) {
                return self.has(group) || self.has("default");
            }
        }
        // Any other tool is one that the user added, in code or through MCP, and wants offered.
        !EXTRAS.split(' ').any(|extra| extra == name)
    }

    fn has(&self, word: &str) -> bool {
        self.0.iter().any(|given| given == word)
    }
}
