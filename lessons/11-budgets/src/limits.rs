//! What the user is willing to spend.

use miniagent::{Config, Result, Usage};
use std::time::Duration;

/// `None` is no limit. Start from `Limits::default()` and set the ones that you want.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Sent and received together.
    pub tokens: Option<u64>,
    /// In the currency of `prices`.
    pub cost: Option<f64>,
    pub time: Option<Duration>,
    pub prices: Option<Prices>,
}

/// For a million tokens, as providers quote them. We keep no table, since it would soon be wrong.
#[derive(Clone, Copy, Debug)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

impl Prices {
    pub fn cost(&self, usage: Usage) -> f64 {
        let input = usage.prompt_tokens as f64 * self.input;
        let output = usage.completion_tokens as f64 * self.output;
        (input + output) / 1_000_000.0
    }
}

impl Limits {
    /// Reads BUDGET_TOKENS, BUDGET_COST, BUDGET_SECONDS, PRICE_INPUT and PRICE_OUTPUT.
    pub fn from_config(config: &Config) -> Result<Limits> {
        let prices = match (amount(config, "PRICE_INPUT")?, amount(config, "PRICE_OUTPUT")?) {
            (Some(input), Some(output)) => Some(Prices { input, output }),
            (None, None) => None,
            _ => return Err("set both PRICE_INPUT and PRICE_OUTPUT, or neither".into()),
        };
        let tokens = config.get("BUDGET_TOKENS").map(|text| {
            let advice = "Set it to a whole number in digits alone, such as 50000";
            text.parse().map_err(|_| format!("BUDGET_TOKENS is {text:?}. {advice}"))
        });
        let time = amount(config, "BUDGET_SECONDS")?.map(Duration::try_from_secs_f64);
        let time = time.transpose().map_err(|_| "BUDGET_SECONDS is too large")?;
        let cost = amount(config, "BUDGET_COST")?;
        Ok(Limits { tokens: tokens.transpose()?, cost, time, prices })
    }
}

/// `1,500` means different things in different countries, so we ask rather than guess.
fn amount(config: &Config, name: &str) -> Result<Option<f64>> {
    let Some(text) = config.get(name) else { return Ok(None) };
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
        _ => {
            let advice = "Set it to a number from 0 up, such as 2.5, with no unit or comma";
            Err(format!("{name} is {text:?}. {advice}").into())
        }
    }
}
