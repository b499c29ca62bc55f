//! The web, three ways: search it, fetch a page as text, or drive a real browser.
//!
//! Read `address.rs` first. The model chooses where `fetch.rs` and `browser/` go, so both check
//! every connection with that one rule. `search.rs` goes only where the user's settings say.

mod address;
mod browser;
mod fetch;
mod search;
mod text;

pub use address::{AddressRule, is_public, web_url};
pub use browser::{Browser, find_chromium};
pub use fetch::FetchPage;
pub use search::WebSearch;

use lesson_common::{StopFlag, wait::within};
use miniagent::{Config, Registry, Result};
use std::time::Duration;

const TOO_SLOW: &str = "that took longer than WEB_TIMEOUT. Try another site";

/// Adds `fetch_page`, `browser`, and each search service that the settings name. Nothing is
/// started or contacted until the model makes a call.
pub fn add_tools(tools: &mut Registry, config: &Config, stop: &StopFlag) -> Result<()> {
    for search in WebSearch::from_config(config, stop)? {
        // Offered both, a model would often pick the core's best-effort search.
        tools.by_name.remove("search");
        tools.add(search);
    }
    tools.add(FetchPage::new(config, stop)?);
    tools.add(Browser::new(config, stop)?);
    Ok(())
}

/// How long one call may take.
fn time_limit(config: &Config) -> Result<Duration> {
    Ok(Duration::from_secs(config.positive("WEB_TIMEOUT", "30")?.into()))
}

/// If we stop waiting for `work`, its thread continues until a time limit of its own.
fn wait_for(
    stop: &StopFlag,
    limit: Duration,
    work: impl FnOnce() -> Result<String> + Send + 'static,
) -> Result<String> {
    Ok(within(stop, limit, work)?.ok_or(TOO_SLOW)?)
}
