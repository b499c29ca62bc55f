//! Lesson 13's solution.

use miniagent::{Agent, Result, Tool, Value, json, tool::text_arg};

/// The model called the tool and reported its result correctly. But that result was false.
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

pub const CAUSE: Cause = Cause::ResultWasMisleading;

/// Nothing was wrong with these settings.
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
        let mut names = Vec::new();
        for (name, tins) in TINS {
            if name == tea.to_lowercase().replace(' ', "-") {
                return Ok(format!("{tins} tins"));
            }
            names.push(name);
        }

        // "I don't know this name" is not "we have none". The error says what to try next.
        Err(format!("no tea is named `{tea}`. The teas are: {}", names.join(", ")).into())
    }
}

#[cfg(test)]
mod checks;
