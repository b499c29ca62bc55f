//! The agent's tools, found by the name that the model writes.

use crate::{Result, Tool, ToolCall, Value};
use std::{collections::BTreeMap, sync::Arc};

/// A dictionary from names to tools. A clone shares the very same tools.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Registry {
    /// A `BTreeMap` stays sorted, so every request lists the tools in one order.
    pub by_name: BTreeMap<String, Arc<dyn Tool>>,
    /// Set this to replace [`crate::executor::OUTPUT_CAP`].
    pub output_cap: Option<usize>,
}

impl Registry {
    /// Adds a tool, in place of any other with the same name.
    /// `'static` means that the tool owns its data, and borrows nothing.
    pub fn add(&mut self, tool: impl Tool + 'static) {
        let spec = tool.spec();

        // A spec with no name is a bug in our code, so `expect` ends the program.
        let name = spec["name"].as_str().expect("a tool's spec needs a name");
        self.by_name.insert(name.to_string(), Arc::new(tool));
    }

    /// The tools' names. The model is offered every tool that is here.
    pub fn offered(&self) -> Vec<&String> {
        self.by_name.keys().collect()
    }

    /// The descriptions that go out with every request.
    pub fn specs(&self) -> Vec<Value> {
        // In Python: `[tool.spec() for tool in self.by_name.values()]`.
        self.by_name.values().map(|tool| tool.spec()).collect()
    }

    /// Models do invent tools. So the error lists the real ones.
    pub fn find(&self, name: &str) -> Result<&dyn Tool> {
        let names = self.offered();
        match self.by_name.get(name) {
            // `as_ref` lends out the tool that is inside the `Arc`.
            Some(tool) => Ok(tool.as_ref()),
            None => Err(format!("no tool is named `{name}`. Use one of {names:?}").into()),
        }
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
