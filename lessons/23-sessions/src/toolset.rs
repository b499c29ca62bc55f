//! Which tools the model is told about. Each description is sent with every request, and a small
//! model chooses badly between two tools for one job. A hidden tool still runs if it is called by
//! name, so this is not a way to forbid one.

use miniagent::{Config, Registry, Result};

/// What `TOOLS=default` offers, in groups that the setting can also name one by one.
const GROUPS: [(&str, &[&str]); 8] = [
    ("files", &["read_file", "write_file", "edit_file", "list_dir", "grep"]),
    ("shell", &["exec", "write_stdin"]),
    ("documents", &["read_document"]),
    ("web", &["web_search", "tavily_search", "searxng_search", "fetch_page"]),
    ("subagents", &["spawn", "subagent_wait"]),
    ("skills", &["read_skill"]),
    ("notes", &["remember"]),
    ("basics", &["calculator", "current_time"]),
];

/// The course's other tools, which are offered only by name or with `all`.
const EXTRAS: [&str; 14] = [
    "apply_patch",
    "browser",
    "cancel_subagent",
    "file_io",
    "find_files",
    "glob",
    "list_exec_sessions",
    "list_subagents",
    "read_docx",
    "read_pdf",
    "read_xlsx",
    "search_documents",
    "subagent_status",
    "text_stats",
];

/// The words of the TOOLS setting: `default`, `all`, groups, and names of single tools.
#[derive(Clone)]
pub struct Toolset(Vec<String>);

impl Toolset {
    pub fn from_config(config: &Config) -> Toolset {
        let setting = config.get("TOOLS").unwrap_or("default").to_lowercase();
        let mut words = Vec::new();
        for word in setting.split([',', ';', ' ', '，']) {
            if !word.is_empty() {
                words.push(word.to_string());
            }
        }
        Toolset(words)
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

    pub fn hide_the_rest(&self, tools: &mut Registry) {
        if self.has("all") {
            return;
        }
        let names: Vec<String> = tools.by_name.keys().cloned().collect();
        for name in &names {
            if !self.offers(name) {
                tools.by_name.remove(name);
            }
        }

        // With two search services in the settings, one is enough.
        let has_tavily = tools.offered().iter().any(|name| *name == "tavily_search");
        if has_tavily && !self.has("searxng_search") {
            tools.by_name.remove("searxng_search");
        }
    }

    fn offers(&self, name: &str) -> bool {
        if self.has(name) {
            return true;
        }
        for (group, members) in GROUPS {
            if members.contains(&name) {
                return self.has(group) || self.has("default");
            }
        }
        // Any other tool is one that the user added, in code or through MCP, and wants offered.
        !EXTRAS.contains(&name)
    }

    fn has(&self, word: &str) -> bool {
        self.0.iter().any(|given| given == word)
    }
}
