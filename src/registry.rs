//! The agent's tools, found by the name that the model writes.

use crate::{Result, Tool, ToolCall, Value};
use std::{collections::BTreeMap, sync::Arc};

/// `dyn Tool` is any type that is a tool. `Arc` shares it, so a clone has the very same tools.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Registry {
    /// Sorted, so that every request lists the tools alike and the server's cache stays warm.
    pub by_name: BTreeMap<String, Arc<dyn Tool>>,
    /// The most bytes of one result that the model sees, if not [`crate::executor::OUTPUT_CAP`].
    pub output_cap: Option<usize>,
    hidden: Vec<String>,
}

impl Registry {
    /// Adds a tool, in place of any other with its name.
    pub fn add(&mut self, tool: impl Tool + 'static) {
        let name = tool.spec()["name"].as_str().expect("a tool's spec needs a name").to_string();
        self.hidden.retain(|hidden| *hidden != name);
        self.by_name.insert(name, Arc::new(tool));
    }

    /// Stops offering a tool to the model. A call to it still runs.
    pub fn hide(&mut self, name: &str) {
        self.hidden.push(name.to_string());
    }

    /// The names of the tools that the model is told about.
    pub fn offered(&self) -> Vec<&String> {
        self.by_name.keys().filter(|name| !self.hidden.contains(name)).collect()
    }

    /// What the model is told, with every request.
    pub fn specs(&self) -> Vec<Value> {
        self.offered().into_iter().map(|name| self.by_name[name].spec()).collect()
    }

    /// Models do invent tools. Told the real names, they usually recover.
    pub fn find(&self, name: &str) -> Result<&dyn Tool> {
        let unknown = || format!("no tool is named `{name}`. Use one of {:?}", self.offered());
        Ok(self.by_name.get(name).ok_or_else(unknown)?.as_ref())
    }

    /// A call that cannot run at all changes nothing, so it counts as reading.
    pub fn only_reads(&self, call: &ToolCall) -> bool {
        let tool = self.find(&call.function.name);
        tool.and_then(|tool| Ok(tool.only_reads(&call.arguments()?))).unwrap_or(true)
    }
}
