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
}

impl Registry {
    /// Adds a tool, in place of any other with its name.
    pub fn add(&mut self, tool: impl Tool + 'static) {
        let name = tool.spec()["name"].as_str().expect("a tool's spec needs a name").to_string();
        self.by_name.insert(name, Arc::new(tool));
    }

    /// What the model is told, with every request.
    pub fn specs(&self) -> Vec<Value> {
        self.by_name.values().map(|tool| tool.spec()).collect()
    }

    /// Models do invent tools. Told the real names, they usually recover.
    pub fn find(&self, name: &str) -> Result<&dyn Tool> {
        let unknown = || format!("no tool is named `{name}`. Use one of {:?}", self.by_name.keys());
        Ok(self.by_name.get(name).ok_or_else(unknown)?.as_ref())
    }

    /// A call that cannot run at all changes nothing, so it counts as reading.
    pub fn only_reads(&self, call: &ToolCall) -> bool {
        let tool = self.find(&call.function.name);
        tool.and_then(|tool| Ok(tool.only_reads(&call.arguments()?))).unwrap_or(true)
    }
}
