//! Lesson 26's solution to the first brief. In your project, this is src/order_total.rs.

use miniagent::{Result, Tool, Value, json, tool::text_arg};

/// Each tea, and the price of one tin.
const PRICES: [(&str, u64); 3] = [("jasmine", 12), ("oolong", 15), ("sencha", 9)];
const MAX_TINS: u64 = 1000;

pub struct OrderTotal;

impl Tool for OrderTotal {
    fn spec(&self) -> Value {
        json!({
            "name": "order_total",
            "description": "Work out the price of an order of one tea. Use it for every quote.",
            "parameters": {
                "type": "object",
                "properties": {
                    "tea": {"type": "string", "description": "The name of the tea"},
                    "tins": {"type": "integer", "description": "How many tins"}
                },
                "required": ["tea", "tins"]
            }
        })
    }

    fn call(&self, args: &Value) -> Result<String> {
        let tea = text_arg(args, "tea")?.trim().to_lowercase();
        // Models send both 4 and "4". `text_arg` takes either.
        let tins: u64 = text_arg(args, "tins")?.trim().parse().unwrap_or(0);
        if tins == 0 || tins > MAX_TINS {
            return Err(format!("give `tins` as a whole number from 1 to {MAX_TINS}").into());
        }

        let mut names = Vec::new();
        for (name, price) in PRICES {
            if name == tea {
                return Ok(format!("{tins} tins of {name} cost {}", tins * price));
            }
            names.push(name);
        }
        Err(format!("we don't sell {tea}. Choose one of {names:?}").into())
    }

    fn only_reads(&self, _args: &Value) -> bool {
        true
    }
}

#[cfg(test)]
mod checks {
    use super::*;

    #[test]
    fn an_order_is_priced_however_the_model_writes_it() {
        for args in [json!({"tea": "sencha", "tins": 4}), json!({"tea": "Sencha", "tins": "4"})] {
            assert_eq!(OrderTotal.call(&args).unwrap(), "4 tins of sencha cost 36");
        }
    }

    #[test]
    fn an_unknown_tea_is_an_error_that_names_the_real_ones() {
        let error = OrderTotal.call(&json!({"tea": "coffee", "tins": 1})).unwrap_err();
        assert!(error.to_string().contains("oolong"), "{error}");
    }

    #[test]
    fn a_bad_number_of_tins_is_an_error_that_gives_the_range() {
        for tins in [json!(0), json!(-1), json!(1.5), json!(1001), json!("many")] {
            let error = OrderTotal.call(&json!({"tea": "sencha", "tins": tins})).unwrap_err();
            assert!(error.to_string().contains("1 to 1000"), "{error}");
        }
    }
}
