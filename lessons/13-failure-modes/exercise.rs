//! Lesson 13: find out why an answer was wrong, and fix the cause.
//! Read the trace first. Then check your work with `cargo lesson check 13`.

use miniagent::{Agent, Result, Tool, Value, json, tool::text_arg};

// TODO 1: read the trace, and set CAUSE to the one of these that it shows.
#[allow(dead_code)] // only one of them is the answer
#[derive(Debug, PartialEq)]
pub enum Cause {
    NotFoundYet,
    ModelAnsweredWithoutTheTool,
    ModelMisreadTheResult,
    ResultWasCut,
    ResultWasMisleading,
    QuestionLeftTheContext,
}

pub const CAUSE: Cause = Cause::NotFoundYet;

// TODO 2: this is the agent in that trace. Fix the cause, here or below.
pub fn set_up(agent: &mut Agent) {
    agent.system_prompt = "You work at Fern Tea. Look up the stock before you answer.".to_string();
    agent.window = 6;
    agent.tools.output_cap = Some(200);
    agent.tools.add(Stock);
}

/// The stock list is right, and other programs rely on its spelling. Leave it as it is.
const TINS: [(&str, u32); 3] = [("earl-grey", 14), ("rooibos", 0), ("sencha", 37)];

struct Stock;

impl Tool for Stock {
    fn spec(&self) -> Value {
        json!({
            "name": "stock",
            "description": "Gives the number of tins of one tea that are in stock.",
            "parameters": {
                "type": "object",
                "properties": {"tea": {"type": "string", "description": "The tea's name"}},
                "required": ["tea"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let tea = text_arg(args, "tea")?;
        let mut in_stock = 0;
        for (name, tins) in TINS {
            if name == tea {
                in_stock = tins;
            }
        }
        Ok(format!("{in_stock} tins"))
    }
}

#[cfg(test)]
mod checks;
