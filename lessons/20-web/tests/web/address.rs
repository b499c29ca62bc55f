//! Nothing in this file opens a socket or looks up a name.

use crate::{assert_has, config};
use lesson_web::{AddressRule, is_public, web_url};

fn rule(allow: &str) -> AddressRule {
    AddressRule::new(&config(&[("WEB_ALLOW", allow)])).unwrap()
}

fn passes(rule: &AddressRule, host: &str, address: &str) -> bool {
    rule.check(host, address.parse().unwrap()).is_ok()
}

#[test]
fn local_private_and_reserved_addresses_are_not_public() {
    let all = "0.0.0.0 0.1.2.3 127.0.0.1 127.255.0.9 10.0.0.1 172.16.0.0 172.31.255.255 \
        192.168.1.1 169.254.169.254 100.64.0.0 100.127.255.255 192.0.0.192 198.18.0.1 192.0.2.1 \
        224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd00:ec2::254 fec0::1 ff02::1 \
        ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: \
        2001::1 2001:db8::1";
    for ip in all.split(' ') {
        assert!(!is_public(ip.parse().unwrap()), "{ip}");
    }
}

#[test]
fn the_neighbours_of_those_ranges_are_public() {
    let all = "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 \
        169.253.0.1 192.169.0.1 198.20.0.1 223.255.255.255 2001:200::1 2600::1 ::ffff:11.0.0.1 \
        64:ff9b::11.0.0.1";
    for ip in all.split(' ') {
        assert!(is_public(ip.parse().unwrap()), "{ip}");
    }
}

#[test]
fn a_name_is_judged_by_the_address_that_it_stands_for() {
    assert!(passes(&rule(""), "tea.test", "11.0.0.1:443"));
    let refusal = rule("").check("tea.test", "10.0.0.1:443".parse().unwrap()).unwrap_err();
    assert_has(&refusal.to_string(), "tea.test:443 is a local or private address");
}

#[test]
fn the_user_allows_a_host_or_one_port_of_it_however_they_write_it() {
    let rule = rule("LocalHost:80, 192.168.1.20;https://wiki.test/ ::1,[fd00::2]:81,");
    assert!(passes(&rule, "localhost", "127.0.0.1:80"));
    assert!(!passes(&rule, "localhost", "127.0.0.1:81"));
    assert!(passes(&rule, "printer.test", "192.168.1.20:631"));
    assert!(!passes(&rule, "192.168.1.200", "192.168.1.200:631"));
    assert!(passes(&rule, "wiki.test", "10.0.0.1:443"));
    assert!(!passes(&rule, "wiki.test", "10.0.0.1:22"));
    assert!(!passes(&rule, "wiki.test.other.test", "10.0.0.1:443"));
    assert!(passes(&rule, "[::1]", "[::1]:9"));
    assert!(passes(&rule, "[fd00::2]", "[fd00::2]:81"));
}

#[test]
fn a_closed_list_refuses_public_addresses_too() {
    let settings = config(&[("WEB_ALLOW", "tea.test"), ("WEB_SCOPE", "Listed")]);
    let rule = AddressRule::new(&settings).unwrap();
    assert!(passes(&rule, "tea.test", "11.0.0.1:443"));
    assert!(!passes(&rule, "other.test", "11.0.0.1:443"));
}

#[test]
fn an_entry_that_would_not_mean_what_it_says_is_refused() {
    for entry in ["*", "*.test", "10.0.0.0/8", "tea.test/only-this", "tea.test:port"] {
        let error = AddressRule::new(&config(&[("WEB_ALLOW", entry)])).unwrap_err();
        assert_has(&error.to_string(), entry);
    }
}

#[test]
fn only_http_and_https_are_addresses() {
    for text in ["file:///notes.txt", "ftp://tea.test", "javascript:1", "data:,a", "tea.test", ""] {
        assert!(web_url(text).is_err(), "{text}");
    }
    assert!(web_url(&format!("http://tea.test/{}", "a".repeat(9000))).is_err());
    assert_eq!(web_url(" HTTPS://Tea.test/茶 ").unwrap().as_str(), "https://tea.test/%E8%8C%B6");
}

#[test]
fn other_spellings_of_an_address_reach_the_rule_as_plain_numbers() {
    for host in ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "tea.test@127.0.0.1"] {
        assert_eq!(web_url(&format!("http://{host}/")).unwrap().host_str(), Some("127.0.0.1"));
    }
}
