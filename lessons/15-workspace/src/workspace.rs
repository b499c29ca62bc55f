//! Each tool here is a spec and a plain function. This file makes a `Tool` of the two.

use lesson_common::{args::flag, tool::FnTool};
use miniagent::{Jail, Registry, Result, Value, executor::OUTPUT_CAP, json, tools::files};

type Run = fn(&Workspace, &Value) -> Result<String>;

#[derive(Clone)]
pub struct Workspace {
    pub jail: Jail,
    /// The most bytes of one result that the model sees.
    pub cap: usize,
    /// The core's file tools. Ours pass on a call to which they have nothing to add.
    pub core: Registry,
    /// Whether the agent has lesson 17's `read_document`. An error must name no tool that it lacks.
    pub reads_documents: bool,
}

impl Workspace {
    pub fn new(jail: Jail, tools: &Registry) -> Workspace {
        let mut core = Registry::default();
        files::add_tools(&mut core, &jail);
        let reads_documents = tools.by_name.contains_key("read_document");
        Workspace { jail, cap: tools.output_cap.unwrap_or(OUTPUT_CAP), core, reads_documents }
    }

    pub fn tool(&self, spec: Value, run: Run) -> FnTool {
        let (workspace, name) = (self.clone(), spec["name"].clone());
        let call = Box::new(move |args: &Value| run(&workspace, args));
        FnTool { spec, call, only_reads: Box::new(move |args| only_reads(&name, args)) }
    }

    /// A tool with the spec of the core's tool `name`, and more arguments: names and types.
    pub fn extend(&self, name: &str, more: &[(&str, &str)], run: Run) -> FnTool {
        let mut spec = self.core.by_name[name].spec();
        for (argument, kind) in more {
            spec["parameters"]["properties"][argument] = json!({"type": kind});
        }
        self.tool(spec, run)
    }
}

fn only_reads(name: &Value, args: &Value) -> bool {
    match name.as_str() {
        Some("apply_patch") => flag(args, "dry_run").unwrap_or(false),
        name => matches!(name, Some("read_file" | "list_dir" | "find_files" | "glob" | "grep")),
    }
}
