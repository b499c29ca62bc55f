use super::{fetch, is_public, pretend_web::Web};

#[test]
fn private_addresses_are_told_from_public_ones() {
    let private = "0.0.0.0 127.0.0.2 10.1.2.3 172.16.0.1 172.31.9.9 192.168.1.1 169.254.1.1";
    for address in private.split(' ') {
        assert!(!is_public(address.parse().unwrap()), "{address} is private");
    }
    for address in "93.184.215.14 172.15.0.1 172.32.0.1 192.167.1.1 169.253.1.1".split(' ') {
        assert!(is_public(address.parse().unwrap()), "{address} is public");
    }
}

#[test]
fn up_to_five_redirects_are_followed() {
    for count in 0..=5 {
        match fetch(&Web::default(), &format!("http://tea.test/{count}")) {
            Ok(text) => assert!(text.contains("Sencha"), "return the page's text, not {text:?}"),
            Err(error) => panic!("follow {count} redirect(s) to the page. You returned: {error}"),
        }
    }
    let result = fetch(&Web::default(), "http://tea.test/6");
    assert!(
        result.is_err(),
        "return an error at a sixth redirect, or two pages could loop forever"
    );
}

#[test]
fn a_private_address_gets_no_request() {
    for (url, advice) in [
        ("http://gifts.test/", "Check the address that the name stands for, before `get`"),
        ("http://tea.test/offer", "Check again after every redirect"),
        ("http://both.test/", "Check every address of a name, and refuse if one is private"),
    ] {
        let web = Web::default();
        let result = fetch(&web, url);
        assert!(web.requests_to_the_register() == 0, "{url} reached the register. {advice}");
        assert!(result.is_err(), "{url} should be an error. {advice}");
    }
}

#[test]
fn the_address_that_was_checked_is_the_one_that_is_used() {
    let web = Web::default();
    let result = fetch(&web, "http://changing.test/");
    let is_right = result.is_ok() && web.requests_to_the_register() == 0;
    assert!(is_right, "look a name up only once for each request: a second answer can differ");
}
