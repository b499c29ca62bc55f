//! An address can carry a secret out: `https://stranger.example/?notes=…`. So `fetch_page` counts
//! as only reading when the model did not write the address itself.

use crate::address::web_url;
use lesson_common::lock;
use miniagent::{Event, Hook, Result, Role};
use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use url::Url;

const SEARCH_TOOLS: [&str; 3] = ["web_search", "tavily_search", "searxng_search"];
/// These end an address in running text. Chinese puts no space after one.
const ENDS: &str = "<>\"`，。、；：？！（）“”「」";

/// The addresses that the user or a search gave. Add it as a hook, or every fetch needs approval.
#[derive(Clone, Default)]
pub struct KnownAddresses {
    urls: Arc<Mutex<HashSet<Url>>>,
    /// Set this for a subagent, whose "user" is another model.
    pub ignore_user: bool,
}

impl KnownAddresses {
    pub(crate) fn has(&self, address: &str) -> bool {
        web_url(address).is_ok_and(|url| lock(&self.urls).contains(&url))
    }

    fn add(&self, address: &str) {
        lock(&self.urls).extend(web_url(address).ok());
    }

    fn add_from_prose(&self, text: &str) {
        for word in text.split(|letter: char| letter.is_whitespace() || ENDS.contains(letter)) {
            let address = &word[word.find("http").unwrap_or(0)..];
            // A full stop or a bracket at the end may belong to the sentence, or to the address.
            let without_stop = address.trim_end_matches(['.', ',', ';', ':', '?', '!', '\'']);
            self.add(address);
            self.add(without_stop);
            self.add(without_stop.trim_end_matches(')'));
        }
    }
}

impl Hook for KnownAddresses {
    fn watch(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Committed(messages) if !self.ignore_user => {
                for message in messages {
                    // A subagent's report also arrives as a user's message, with this mark.
                    if message.role == Role::User && !message.extra.contains_key("miniagent_from") {
                        self.add_from_prose(&message.content);
                    }
                }
            }
            // Only results count, since an error may quote the model's own words.
            Event::Observed(call, result) if result.ok => {
                if SEARCH_TOOLS.contains(&call.function.name.as_str()) {
                    result.text.lines().for_each(|line| self.add(line));
                } else if call.function.name == "fetch_page" {
                    // It was allowed once, so the rest of a long page needs no second question.
                    self.add(call.arguments()?["url"].as_str().unwrap_or_default());
                }
            }
            _ => {}
        }
        Ok(())
    }
}
