//! Lesson 20: follow redirects safely. Check it with `cargo lesson check 20`.

use miniagent::Result;

/// What a server says to a GET.
enum Answer {
    Page(String),
    /// The whole address to go to instead.
    Redirect(String),
}

/// Fetches `start` with `get`, following up to five redirects. `check` is the address rule.
fn follow(start: &str, check: fn(&str) -> Result<()>, get: fn(&str) -> Answer) -> Result<String> {
    // TODO: this checks one address and gives up at a redirect. Follow redirects, but never `get`
    // an address that `check` refuses, and return an error if a sixth redirect comes.
    check(start)?;
    match get(start) {
        Answer::Page(text) => Ok(text),
        Answer::Redirect(next) => Err(format!("the page has moved to {next}").into()),
    }
}

mod checks;
