//! Finds the lessons. A lesson is any folder named `NN-name`, so there is no list to keep up.

// The runner shares this one file with the kit, so that it can start without compiling the core.
#[path = "../../kit/src/checkout.rs"]
mod checkout;
pub mod compiled;
pub mod project;

pub use checkout::root;
use std::path::PathBuf;
use std::{fs, io, process::Command};

pub struct Lesson {
    pub number: u32,
    /// `first-call`, from `01-first-call`.
    pub name: String,
    pub folder: PathBuf,
    /// The text of its README.md, and of its PART-2.md if it has one.
    pub pages: Vec<String>,
}

impl Lesson {
    pub fn package(&self) -> String {
        format!("lesson-{}", self.name)
    }

    /// The name of the example target that is its demo.
    pub fn demo(&self) -> String {
        format!("demo-{:02}", self.number)
    }

    /// The name of the example target that runs its exercise in an agent.
    pub fn run(&self) -> String {
        format!("run-{:02}", self.number)
    }

    /// The text of its README.md.
    pub fn page(&self) -> &str {
        &self.pages[0]
    }

    /// The path of one of its files, from the top of the checkout.
    pub fn path_of(&self, file: &str) -> String {
        format!("lessons/{:02}-{}/{file}", self.number, self.name)
    }

    /// Whether its folder holds a file such as `exercise.rs`.
    pub fn has(&self, file: &str) -> bool {
        self.folder.join(file).is_file()
    }

    /// From the page's first line: `# 1. The title`.
    pub fn title(&self) -> Option<&str> {
        self.page().lines().next()?.strip_prefix(&format!("# {}. ", self.number))
    }

    /// For all of its pages.
    pub fn minutes(&self) -> u32 {
        self.pages.iter().filter_map(|page| minutes(page)).sum()
    }
}

/// From a page's first `**20 minutes`.
pub fn minutes(page: &str) -> Option<u32> {
    page.split("**").find_map(|bold| bold.split_once(" minutes")?.0.parse().ok())
}

pub fn lessons() -> io::Result<Vec<Lesson>> {
    let mut lessons = Vec::new();
    for entry in fs::read_dir(root().join("lessons"))? {
        let folder = entry?.path();
        let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
        let Some((number, name)) = folder_name.split_once('-') else { continue };
        let Ok(number) = number.parse() else { continue };
        let mut pages = vec![fs::read_to_string(folder.join("README.md"))?];
        pages.extend(fs::read_to_string(folder.join("PART-2.md")).ok());
        lessons.push(Lesson { number, name: name.to_string(), folder, pages });
    }
    lessons.sort_by_key(|lesson| lesson.number);
    Ok(lessons)
}

/// Cargo, at the top of the checkout.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    // The cargo that started us described this package in the environment. Some build scripts
    // watch those variables, and would rebuild each time that they came and went.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}
