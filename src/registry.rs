//! The agent's tools, found by the name that the model writes.

use crate::{Result, Tool, ToolCall, Value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A dictionary from names to tools. A clone shares the very same tools.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Registry {
    /// A `BTreeMap` stays sorted, so every request lists the tools in one order.
    pub by_name: BTreeMap<String, Arc<dyn Tool>>,
    /// Set this to replace [`crate::executor::OUTPUT_CAP`].
    pub output_cap: Option<usize>,
    /// The names of the tools that the model is not told about.
    hidden: BTreeSet<String>,
}

impl Registry {
    /// Adds a tool, in place of any other with the same name.
    /// `'static` means that the tool owns its data, and borrows nothing.
    pub fn add(&mut self, tool: impl Tool + 'static) {
        let spec = tool.spec();

        // A spec with no name is a bug in our code, so `expect` ends the program.
        let name = spec["name"].as_str().expect("a tool's spec needs a name");

        // A new tool is offered, even if the one that it replaces was hidden.
        self.hidden.remove(name);
        self.by_name.insert(name.to_string(), Arc::new(tool));
    }

    /// Stops telling the model about a tool. A call to it still runs.
    /// Fewer tools make a shorter request, and an easier choice for the model.
    pub fn hide(&mut self, name: &str) {
        self.hidden.insert(name.to_string());
    }

    /// The names of the tools that the model is told about.
    pub fn offered(&self) -> Vec<&String> {
        let mut names = Vec::new();
        for name in self.by_name.keys() {
            if !self.hidden.contains(name) {
                names.push(name);
            }
        }
        names
    }

    /// The descriptions that go out with every request.
    pub fn specs(&self) -> Vec<Value> {
        let mut specs = Vec::new();
        for name in self.offered() {
            specs.push(self.by_name[name].spec());
        }
        specs
    }

    /// Models do invent tools. So the error lists the real ones.
    pub fn find(&self, name: &str) -> Result<&dyn Tool> {
        // `as_ref` lends out the tool that is inside the `Arc`.
        if let Some(tool) = self.by_name.get(name) {
            return Ok(tool.as_ref());
        }
        let names = self.offered();
        Err(format!("no tool is named `{name}`. Use one of {names:?}").into())
    }

    /// Whether this call changes nothing.
    pub fn only_reads(&self, call: &ToolCall) -> bool {
        match (self.find(&call.function.name), call.arguments()) {
            (Ok(tool), Ok(arguments)) => tool.only_reads(&arguments),
            // With an unknown tool or broken arguments, nothing will run at all.
            _ => true,
        }
    }
}
