//! The exercise's network. It is only a table, so a mistake in your code can reach nothing real.

use miniagent::Result;
use std::net::Ipv4Addr;
use std::sync::Mutex;

const SUPPLIER: Ipv4Addr = Ipv4Addr::new(93, 184, 215, 14);
const REGISTER: Ipv4Addr = Ipv4Addr::new(192, 168, 1, 20);

/// What a server says to a GET.
pub enum Answer {
    Page(String),
    /// The whole URL to go to instead.
    Redirect(String),
}

#[derive(Default)]
pub struct Web {
    /// Every name that was looked up.
    names: Mutex<Vec<String>>,
    /// Every address that got a request.
    visited: Mutex<Vec<Ipv4Addr>>,
}

impl Web {
    /// The addresses that the URL's host name stands for. There is at least one.
    pub fn look_up(&self, url: &str) -> Result<Vec<Ipv4Addr>> {
        let host = url.split('/').nth(2).unwrap_or_default().to_string();
        let mut names = self.names.lock().unwrap();
        let asked_before = names.contains(&host);
        names.push(host.clone());

        match host.as_str() {
            "tea.test" => Ok(vec![SUPPLIER]),
            "gifts.test" => Ok(vec![REGISTER]),
            "both.test" => Ok(vec![SUPPLIER, REGISTER]),
            "changing.test" if asked_before => Ok(vec![REGISTER]),
            "changing.test" => Ok(vec![SUPPLIER]),
            _ => Err("there is no such host. This simulated web starts at http://tea.test/".into()),
        }
    }

    /// Connects to `address`, and asks it for `url`.
    pub fn get(&self, address: Ipv4Addr, url: &str) -> Answer {
        self.visited.lock().unwrap().push(address);
        if address == REGISTER {
            return Answer::Page("Fern Tea cash register: £612 in the drawer".to_string());
        }

        // Page 5 redirects to page 4, and so on down to page 0.
        let page = url.rsplit('/').next().unwrap_or_default();
        match page.parse::<u32>() {
            Ok(number @ 1..) => Answer::Redirect(format!("http://tea.test/{}", number - 1)),
            _ if page == "offer" => Answer::Redirect("http://gifts.test/".to_string()),
            _ => Answer::Page("Sencha is £38 a kilo. Offer: http://tea.test/offer".to_string()),
        }
    }

    pub fn requests_to_the_register(&self) -> usize {
        self.visited.lock().unwrap().iter().filter(|address| **address == REGISTER).count()
    }
}
