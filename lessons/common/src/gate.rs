//! No hook runs between the calls of one batch, so a stop there needs the executor's help.

use crate::StopFlag;
use miniagent::{Executor, Observation, Registry, Result, Tool, ToolCall, Value};
use std::sync::Arc;

/// It puts the check in front of each tool, so `inner` may run them in any order, or in parallel.
pub(crate) struct Gate {
    pub inner: Box<dyn Executor>,
    pub stop: StopFlag,
}

impl Executor for Gate {
    fn run(&self, tools: &Registry, calls: &[ToolCall]) -> Vec<Observation> {
        let mut gated = tools.clone();
        for tool in gated.by_name.values_mut() {
            *tool = Arc::new(GatedTool { tool: tool.clone(), stop: self.stop.clone() });
        }
        self.inner.run(&gated, calls)
    }
}

struct GatedTool {
    tool: Arc<dyn Tool>,
    stop: StopFlag,
}

impl Tool for GatedTool {
    fn spec(&self) -> Value {
        self.tool.spec()
    }

    fn call(&self, args: &Value) -> Result<String> {
        if self.stop.is_stopped() {
            return Err("not run, because the user stopped the task".into());
        }
        self.tool.call(args)
    }

    fn only_reads(&self, args: &Value) -> bool {
        self.tool.only_reads(args)
    }
}
