//! Lesson 12's solution.

use miniagent::{Value, json};

/// It checks what must change, what must stay, and what the user is told.
pub fn case() -> Value {
    json!({
        "id": "refund",
        "prompt": "Order FT-102 was refunded. Take it out of orders.csv and tell me the new total.",
        "setup_files": [{"path": "orders.csv", "content": "FT-101,120\nFT-102,45\nFT-103,80\n"}],
        "expected_contains": ["200"],
        "expected_files": [{
            "path": "orders.csv",
            "content_contains": ["FT-101,120", "FT-103,80"],
            "content_lacks": ["FT-102"]
        }]
    })
}

#[cfg(test)]
mod checks;
