//! This web is only a function, so the checks connect to nothing.

use super::{Answer, follow};
use miniagent::Result;

fn rule(address: &str) -> Result<()> {
    if address.contains("till") { Err("the till is private".into()) } else { Ok(()) }
}

fn web(address: &str) -> Answer {
    let go = |next: &str| Answer::Redirect(next.to_string());
    assert!(!address.contains("till"), "you sent a request to {address}. Check before each `get`");
    match address {
        "http://tea.test/offer" => go("http://tea.test/sale"),
        "http://tea.test/sale" => go("http://till.test/"),
        "http://tea.test/0" => Answer::Page("Sencha".to_string()),
        // Page 5 redirects to page 4, and so on down to the real page.
        _ => {
            let number: u32 = address.trim_start_matches("http://tea.test/").parse().unwrap();
            go(&format!("http://tea.test/{}", number - 1))
        }
    }
}

#[test]
fn up_to_five_redirects_are_followed() {
    for count in 0..=5 {
        match follow(&format!("http://tea.test/{count}"), rule, web) {
            Ok(text) => assert!(text == "Sencha", "return the last page's text, not {text:?}"),
            Err(error) => panic!("follow {count} redirect(s) to the page. You returned: {error}"),
        }
    }
}

#[test]
fn a_sixth_redirect_is_an_error() {
    let result = follow("http://tea.test/6", rule, web);
    assert!(result.is_err(), "give up at a sixth redirect, or two pages could loop for ever");
}

#[test]
fn a_private_address_is_refused_at_the_start_and_after_redirects() {
    for start in ["http://till.test/", "http://tea.test/offer"] {
        let got = follow(start, rule, web).unwrap_or_else(|error| error.to_string());
        let wanted = "the till is private";
        assert!(got == wanted, "{start} leads to the till: return the rule's error, not {got:?}");
    }
}
