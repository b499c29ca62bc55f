//! Some tools do not look at the stop flag, and a search or a long PDF takes seconds.

use lesson_common::{StopFlag, interruptible};
use miniagent::{Registry, Result, Tool, Value};
use std::sync::Arc;

/// After a stop, nobody waits any longer for a call to these tools that only reads.
pub fn wrap_all(tools: &mut Registry, stop: &StopFlag) {
    for tool in tools.by_name.values_mut() {
        *tool = Arc::new(Stoppable { tool: tool.clone(), stop: stop.clone() });
    }
}

struct Stoppable {
    tool: Arc<dyn Tool>,
    stop: StopFlag,
}

impl Tool for Stoppable {
    fn spec(&self) -> Value {
        self.tool.spec()
    }

    fn call(&self, args: &Value) -> Result<String> {
        // A write that was left behind would change a file after the user was told "stopped".
        if !self.only_reads(args) {
            return self.tool.call(args);
        }
        let (tool, args) = (self.tool.clone(), args.clone());
        interruptible(|| self.stop.check(), &mut |_| Ok(()), move |_| tool.call(&args))
    }

    fn only_reads(&self, args: &Value) -> bool {
        self.tool.only_reads(args)
    }
}
