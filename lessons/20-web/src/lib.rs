//! The web, three ways: search it, fetch a page as text, or drive a real browser.
//!
//! Read `address.rs` first. The model chooses where `fetch.rs` and `browser/` go, so both check
//! every connection with that one rule. `search.rs` goes only where the user's settings say.

mod address;
mod browser;
mod fetch;
mod known;
mod limit;
mod search;
mod text;

pub use address::{AddressRule, is_public, web_url};
pub use browser::find_chromium;
pub use known::KnownAddresses;

use lesson_common::StopFlag;
use miniagent::{Config, Registry, Result};

/// Adds `fetch_page`, `browser`, and each search service that the settings name. Nothing is
/// started or contacted until the model makes a call. Add the result to the agent's hooks.
pub fn add_tools(tools: &mut Registry, config: &Config, stop: &StopFlag) -> Result<KnownAddresses> {
    let limit = limit::Limit::new(config, stop)?;
    for search in search::services(config, &limit)? {
        // Offered both, a model would often pick the core's best-effort search.
        tools.by_name.remove("web_search");
        tools.add(search);
    }

    let rule = AddressRule::new(config)?;
    let known = KnownAddresses::default();
    tools.add(browser::Browser::new(config, &rule, &limit)?);
    tools.add(fetch::FetchPage { rule, limit, known: known.clone() });
    Ok(known)
}
