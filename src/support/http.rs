//! Setting up HTTP: timeouts, proxies and certificates.

use std::net::IpAddr;
use std::time::Duration;
use ureq::http::Uri;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

/// A connection for talking to `url`, which waits `seconds` for a whole response.
pub fn http_client(url: &str, seconds: u32) -> ureq::Agent {
    // By default, ureq would send even localhost to a proxy.
    let proxy = if is_loopback(url) { None } else { ureq::Proxy::try_from_env() };

    let setup = ureq::Agent::config_builder()
        .http_status_as_error(false) // or the body of an error is lost
        .max_redirects(0) // a redirect would turn a POST into a GET
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_global(Some(Duration::from_secs(seconds.into())))
        .tls_config(TlsConfig::builder().root_certs(trusted_authorities()).build())
        .proxy(proxy);
    setup.build().into()
}

/// The host in `url`, in lower case.
pub fn host(url: &str) -> String {
    let uri: Uri = url.parse().unwrap_or_default();
    uri.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase()
}

/// Whether `url` is on this computer.
pub fn is_loopback(url: &str) -> bool {
    let host = host(url);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// As in curl, SSL_CERT_FILE replaces the usual list. With a bad file nobody is
/// trusted, and the advice for that error names the setting.
fn trusted_authorities() -> RootCerts {
    let path = std::env::var_os("SSL_CERT_FILE").unwrap_or_default();
    if path.is_empty() {
        return RootCerts::WebPki;
    }

    let mut certificates = Vec::new();
    for item in parse_pem(&std::fs::read(path).unwrap_or_default()) {
        if let Ok(PemItem::Certificate(certificate)) = item {
            certificates.push(certificate);
        }
    }
    RootCerts::new_with_certs(&certificates)
}
