//! What the user is willing to spend.

use crate::Spent;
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
        let cost = amount(config, "BUDGET_COST")?;
        let mut limits = Limits { cost, prices, ..Limits::default() };

        if let Some(text) = config.get("BUDGET_TOKENS") {
            let advice = "Set it to a whole number in digits alone, such as 50000";
            let tokens =
                text.parse().map_err(|_| format!("BUDGET_TOKENS is {text:?}. {advice}"))?;
            limits.tokens = Some(tokens);
        }
        if let Some(seconds) = amount(config, "BUDGET_SECONDS")? {
            let time = Duration::try_from_secs_f64(seconds);
            limits.time = Some(time.map_err(|_| "BUDGET_SECONDS is too large")?);
        }
        Ok(limits)
    }

    /// Names the first limit that has been reached, if any has.
    pub(crate) fn reached_by(&self, spent: &Spent) -> Option<String> {
        if let Some(limit) = self.tokens
            && spent.tokens() >= limit
        {
            return Some(format!("the limit of {limit} tokens (BUDGET_TOKENS)"));
        }
        if let Some(limit) = self.cost
            && spent.cost.unwrap_or(0.0) >= limit
        {
            return Some(format!("the cost limit of {limit} (BUDGET_COST)"));
        }
        self.out_of_time(spent.time)
    }

    pub(crate) fn out_of_time(&self, elapsed: Duration) -> Option<String> {
        let limit = self.time?;
        if elapsed < limit {
            return None;
        }
        Some(format!("the time limit of {} s (BUDGET_SECONDS)", limit.as_secs_f64()))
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
