//! Tools that need no type of their own.

use miniagent::{Registry, Result, Tool, Value};
use std::sync::Arc;

type OfArguments<T> = Box<dyn Fn(&Value) -> T + Send + Sync>;

/// A tool whose three methods are given as values.
pub struct FnTool {
    pub spec: Value,
    pub call: OfArguments<Result<String>>,
    pub only_reads: OfArguments<bool>,
}

impl Tool for FnTool {
    fn spec(&self) -> Value {
        self.spec.clone()
    }

    fn call(&self, args: &Value) -> Result<String> {
        (self.call)(args)
    }

    fn only_reads(&self, args: &Value) -> bool {
        (self.only_reads)(args)
    }
}

/// Every call to one of `tools` now goes to `around`, which gets the real tool and the arguments.
pub fn wrap_all(
    tools: &mut Registry,
    around: impl Fn(Arc<dyn Tool>, &Value) -> Result<String> + Clone + Send + Sync + 'static,
) {
    for slot in tools.by_name.values_mut() {
        let (called, asked, around) = (slot.clone(), slot.clone(), around.clone());
        *slot = Arc::new(FnTool {
            spec: slot.spec(),
            call: Box::new(move |args| around(called.clone(), args)),
            only_reads: Box::new(move |args| asked.only_reads(args)),
        });
    }
}
