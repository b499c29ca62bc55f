//! Lesson 20: a fetch that stays out of your own network. Check it with `cargo lesson check 20`.
#![allow(dead_code, unused_imports, unused_variables)] // only until you have written both parts

pub mod pretend_web;

use miniagent::Result;
use pretend_web::{Answer, Web};
use std::net::Ipv4Addr;

/// False for addresses that start with 0, 10, 127, 169.254, 172.16 to 172.31, or 192.168.
fn is_public(address: Ipv4Addr) -> bool {
    // TODO 1: `address.octets()` gives the four numbers.
    true
}

/// The text of the page at `start`, after up to five redirects.
/// No request ever goes to an address that is not public.
pub fn fetch(web: &Web, start: &str) -> Result<String> {
    // TODO 2: write this function. You will need:
    //   web.look_up(url)?       the addresses of the URL's host; refuse if any is not public
    //   web.get(address, url)   an `Answer::Page(text)` or an `Answer::Redirect(next_url)`
    Err("`fetch` in exercise.rs is not written yet".into())
}

#[cfg(test)]
mod checks;
