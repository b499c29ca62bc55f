//! The address rule: a jail for the network. It judges the numbers that a name stands for, since
//! anyone can point a public name at a private address.

use miniagent::{Config, Result};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use url::Url;

/// Public addresses, plus the hosts in WEB_ALLOW. With `WEB_SCOPE=listed`, only those hosts.
#[derive(Clone, Debug)]
pub struct AddressRule {
    /// A host, and perhaps the one port that is allowed on it.
    allowed: Vec<(String, Option<u16>)>,
    only_listed: bool,
}

impl AddressRule {
    pub fn new(config: &Config) -> Result<AddressRule> {
        let mut allowed = Vec::new();
        for entry in lesson_common::list_setting(config, "WEB_ALLOW") {
            let advice = "Write hosts such as 127.0.0.1:3000,192.168.1.20 with no path or *";
            allowed.push(parse_entry(entry).ok_or(format!("WEB_ALLOW has {entry:?}. {advice}"))?);
        }

        let only_listed = config.choice("WEB_SCOPE", &["public", "listed"])? == "listed";
        Ok(AddressRule { allowed, only_listed })
    }

    /// May we connect to `address`, which `host` stands for? This touches no network.
    pub fn check(&self, host: &str, address: SocketAddr) -> Result<()> {
        let ip = address.ip();
        let port = address.port();

        if self.lists(host, port) || self.lists(&ip.to_string(), port) {
            return Ok(());
        }
        if self.only_listed {
            return Err(not_listed(host, port));
        }
        if !is_public(ip) {
            let advice = "Only the user can allow it, in WEB_ALLOW";
            return Err(format!("{host}:{port} is a local or private address. {advice}").into());
        }
        Ok(())
    }

    /// Looks `host` up and checks every answer. The caller must connect to exactly these addresses:
    /// asked a second time, a name server may give another answer.
    pub(crate) fn resolve(&self, host: &str, port: u16) -> Result<Vec<SocketAddr>> {
        // Even a look-up tells the name's owner something, so a closed list is applied first.
        if self.only_listed && !self.lists(host, port) {
            return Err(not_listed(host, port));
        }

        let found = (plain(host), port).to_socket_addrs();
        let found = found.map_err(|_| format!("no host is named {host}. Check the address"))?;
        let addresses: Vec<SocketAddr> = found.collect();

        for address in &addresses {
            self.check(host, *address)?;
        }
        Ok(addresses)
    }

    fn lists(&self, host: &str, port: u16) -> bool {
        let host = plain(host);
        for (allowed_host, allowed_port) in &self.allowed {
            let port_fits = allowed_port.is_none() || *allowed_port == Some(port);
            if *allowed_host == host && port_fits {
                return true;
            }
        }
        false
    }
}

fn not_listed(host: &str, port: u16) -> miniagent::Error {
    format!("{host}:{port} is not an allowed address. Only the user can add it to WEB_ALLOW").into()
}

/// A URL writes an IPv6 address in brackets, and a name in any letter case.
fn plain(host: &str) -> String {
    host.trim_matches(['[', ']']).to_lowercase()
}

/// `host`, `host:port`, or a pasted `http://host:port/`, which allows just that port.
fn parse_entry(entry: &str) -> Option<(String, Option<u16>)> {
    if let Ok(ip) = entry.parse::<IpAddr>() {
        return Some((ip.to_string(), None));
    }

    // Under an invented scheme there is no default port, so `:80` differs from no port at all.
    let text = if entry.contains("://") { entry.to_string() } else { format!("any://{entry}") };
    let url = Url::parse(&text).ok()?;
    let host = url::Host::parse(url.host_str()?).ok()?.to_string();

    let has_path = !matches!(url.path(), "" | "/");
    if has_path || host.contains('*') {
        return None;
    }
    Some((plain(&host), url.port_or_known_default()))
}

/// Parses an address as a browser would, and accepts only http and https.
pub fn web_url(text: &str) -> Result<Url> {
    if text.len() > 8000 {
        return Err("the address is over 8000 bytes long. Use a shorter one".into());
    }
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
        _ => Err(format!("{text:?} is not a URL. Give one with http:// or https://").into()),
    }
}

/// Whether an address is out on the internet, rather than on this computer or its own network.
pub fn is_public(ip: IpAddr) -> bool {
    // `::ffff:10.0.0.1` is one more way to write 10.0.0.1.
    match ip.to_canonical() {
        IpAddr::V4(ip) => is_public_v4(ip),
        IpAddr::V6(ip) => is_public_v6(ip),
    }
}

fn is_public_v4(ip: Ipv4Addr) -> bool {
    match ip.octets() {
        [0 | 127, ..] => false,                                  // this computer
        [10, ..] | [172, 16..=31, ..] | [192, 168, ..] => false, // homes and offices
        [169, 254, ..] => false,                                 // a cloud machine's keys
        [100, 64..=127, ..] => false,                            // carriers and VPNs
        [192, 0, 0, _] | [198, 18..=19, ..] | [224..=255, ..] => false, // reserved, or multicast
        _ => !ip.is_documentation(),
    }
}

fn is_public_v6(ip: Ipv6Addr) -> bool {
    match ip.segments() {
        // A gateway turns these into the IPv4 address in their last 32 bits.
        [0x64, 0xff9b, 0, 0, 0, 0, _, _] => is_public_v4(Ipv4Addr::from(ip.to_bits() as u32)),
        // Tunnels to IPv4, and ranges kept for protocols and for examples.
        [0x2002 | 0x3fff, ..] | [0x2001, 0..0x200 | 0xdb8, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}
