//! A workflow: our code fixes the steps, and the model does only the one that code cannot do.

use miniagent::tool::{number_arg, text_arg};
use miniagent::{Message, Model, Request, Result, Role, json};
use std::{fs, path::Path};

/// The price of one tin of each tea.
pub const PRICES: [(&str, usize); 3] = [("jasmine", 12), ("oolong", 15), ("sencha", 9)];

/// Reads the customer's words in order.txt, and writes what they must pay to bill.txt.
pub fn write_bill(model: &dyn Model, folder: &Path) -> Result<()> {
    let order = fs::read_to_string(folder.join("order.txt"))?;
    let (tea, tins) = understand(model, &order)?;
    let total = price_of(&tea)?.checked_mul(tins).ok_or("that is too many tins")?;
    Ok(fs::write(folder.join("bill.txt"), total.to_string())?)
}

/// No tool runs here. The spec is a form, and the call's arguments are the completed form.
fn understand(model: &dyn Model, order: &str) -> Result<(String, usize)> {
    let form = json!({
        "name": "take_order",
        "description": "Record which tea the customer orders, and how many tins.",
        "parameters": {
            "type": "object",
            "properties": {
                "tea": {"type": "string", "enum": PRICES.map(|(tea, _)| tea)},
                "tins": {"type": "integer"}
            },
            "required": ["tea", "tins"]
        }
    });
    let request = Request { messages: vec![Message::new(Role::User, order)], tools: vec![form] };
    let reply = model.chat(&request, &mut |_| Ok(()))?.message;

    // With two teas in one order, a bill for the first would be a wrong bill.
    let [call] = &reply.tool_calls[..] else {
        return Err("the model did not find exactly one tea in the order".into());
    };
    let args = call.arguments()?;
    let tins = number_arg(&args, "tins")?.ok_or("the model gave no number of tins")?;
    Ok((text_arg(&args, "tea")?.to_lowercase(), tins))
}

fn price_of(tea: &str) -> Result<usize> {
    for (name, price) in PRICES {
        if name == tea {
            return Ok(price);
        }
    }
    Err(format!("we don't sell {tea}").into())
}
