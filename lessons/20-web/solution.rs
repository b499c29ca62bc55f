//! Lesson 20's solution.

use miniagent::Result;

/// What a server says to a GET.
enum Answer {
    Page(String),
    /// The whole address to go to instead.
    Redirect(String),
}

/// Fetches `start` with `get`, following up to five redirects. `check` is the address rule.
fn follow(start: &str, check: fn(&str) -> Result<()>, get: fn(&str) -> Answer) -> Result<String> {
    let mut address = start.to_string();
    // The first request, and five more.
    for _ in 0..=5 {
        check(&address)?;
        match get(&address) {
            Answer::Page(text) => return Ok(text),
            Answer::Redirect(next) => address = next,
        }
    }
    Err("the page redirects more than five times".into())
}

mod checks;
