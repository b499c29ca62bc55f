//! Lesson 20's solution.

pub mod pretend_web;

use miniagent::Result;
use pretend_web::{Answer, Web};
use std::net::Ipv4Addr;

/// False for addresses that start with 0, 10, 127, 169.254, 172.16 to 172.31, or 192.168.
fn is_public(address: Ipv4Addr) -> bool {
    match address.octets() {
        [0 | 127, ..] => false,                                  // this computer
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => false, // homes and offices
        [169, 254, ..] => false,                                 // cloud services
        _ => true,
    }
}

/// The text of the page at `start`, after up to five redirects.
/// No request ever goes to an address that is not public.
pub fn fetch(web: &Web, start: &str) -> Result<String> {
    let mut url = start.to_string();

    // The first request, and five more.
    for _ in 0..=5 {
        let addresses = web.look_up(&url)?;
        for address in &addresses {
            if !is_public(*address) {
                return Err(format!("{url} leads to a private address. Try another page").into());
            }
        }

        match web.get(addresses[0], &url) {
            Answer::Page(text) => return Ok(text),
            Answer::Redirect(next) => url = next,
        }
    }
    Err("the page redirects more than five times. Try another page".into())
}

#[cfg(test)]
mod checks;
