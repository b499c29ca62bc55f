//! Lesson 12: write a case that is hard to fool. Check it with `cargo lesson check 12`.

use miniagent::{Value, json};

/// The check gives this case to five scripted agents. Only the one that does the job may pass.
pub fn case() -> Value {
    json!({
        "id": "refund",
        "prompt": "Order FT-102 was refunded. Take it out of orders.csv and tell me the new total.",
        "setup_files": [{"path": "orders.csv", "content": "FT-101,120\nFT-102,45\nFT-103,80\n"}],
        // TODO: the file is there from the start, so an agent that does nothing passes.
        // Add checks. The page has a table of them.
        "expected_files": [{"path": "orders.csv"}]
    })
}

#[cfg(test)]
mod checks;
