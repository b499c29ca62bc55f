//! HTTP: timeouts, proxies, certificates, and what a failed request means.

use std::io::ErrorKind::{ConnectionReset, InvalidData, UnexpectedEof};
use std::{env, fmt, net::IpAddr, sync::LazyLock, time::Duration};
use ureq::Error::{BodyExceedsLimit, Http, Io, Rustls, StatusCode, Timeout, Tls};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};
use ureq::{Proxy, http::Uri};

/// A connection for talking to `url`, which waits `seconds` for a whole response.
pub fn http_client(url: &str, seconds: u32) -> ureq::Agent {
    // By default ureq has no time limits, so a silent server would hang the agent.
    let setup = ureq::Agent::config_builder()
        .http_status_as_error(false) // or the body of an error is lost
        .max_redirects(0) // a redirect would turn a POST into a GET
        .timeout_connect(Some(Duration::from_secs(10)))
        .timeout_global(Some(Duration::from_secs(seconds.into())))
        .tls_config(TlsConfig::builder().root_certs(AUTHORITIES.clone()).build())
        .proxy(proxy_for(url));
    setup.build().into()
}

/// By itself, ureq would use HTTPS_PROXY for `http://` too, and even for this computer.
pub fn proxy_for(url: &str) -> Option<Proxy> {
    // Here `?` returns `None`. `is_no_proxy` checks the hosts in NO_PROXY.
    let is_excepted = Proxy::try_from_env()?.is_no_proxy(&url.parse().ok()?);
    if is_loopback(url) || is_excepted {
        return None;
    }
    // The first of these variables that holds an address wins.
    let own = if url.starts_with("https:") { "HTTPS_PROXY" } else { "HTTP_PROXY" };
    let names = [own, &own.to_lowercase(), "ALL_PROXY", "all_proxy"];
    names.iter().find_map(|name| Proxy::new(&env::var(name).ok()?).ok())
}

/// As in curl, SSL_CERT_FILE replaces the usual list. With a bad file, nobody is trusted.
/// Reading that file is slow, so `LazyLock` does it once, at the first use.
static AUTHORITIES: LazyLock<RootCerts> = LazyLock::new(|| {
    let Some(path) = env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) else {
        return RootCerts::WebPki;
    };

    // A PEM file is a list of items in text form. We want its certificates.
    let mut certificates = Vec::new();
    for item in parse_pem(&std::fs::read(path).unwrap_or_default()) {
        if let Ok(PemItem::Certificate(certificate)) = item {
            certificates.push(certificate);
        }
    }
    RootCerts::new_with_certs(&certificates)
});

/// The host in `url`, in lower case.
pub fn host(url: &str) -> String {
    let uri: Uri = url.parse().unwrap_or_default();

    // An IPv6 address stands in brackets: `http://[::1]:8080`.
    uri.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase()
}

/// Whether `url` is on this computer.
pub fn is_loopback(url: &str) -> bool {
    host(url) == "localhost" || host(url).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

/// `url` for showing. A password may stand before an `@`, and a key in the query.
pub fn without_secrets(url: &str) -> String {
    let uri: Uri = url.parse().unwrap_or_default();

    // The *authority* is all between `//` and the path: `name:password@host:port`.
    let server = uri.authority().and_then(|server| server.as_str().rsplit('@').next());
    format!("{}://{}{}", uri.scheme_str().unwrap_or(""), server.unwrap_or(""), uri.path())
}

/// A request that failed. It is a type, and not only a sentence, so that code can
/// decide whether to try again.
#[derive(Debug)]
pub struct Failure {
    /// The status that the server sent, or what happened to the connection.
    pub cause: ureq::Error,
    /// How many seconds a busy server asked us to wait.
    pub retry_after: Option<u64>,
    /// For the user. It ends with the server's own words.
    pub text: String,
}

impl Failure {
    /// What the user can do about it. `None` means that no server answered.
    pub fn advice(cause: &ureq::Error) -> Option<&'static str> {
        let certificate = "For a private certificate authority, set SSL_CERT_FILE to its PEM file";
        match cause {
            // `Http` is a header that cannot be sent, and only the key's header can be that.
            StatusCode(401 | 403) | Http(_) => Some("Check LLM_API_KEY"),
            StatusCode(404) => {
                Some("Is LLM_MODEL pulled? Except on Ollama, does the URL end in /v1?")
            }
            StatusCode(_) => Some("The request was refused"),
            Timeout(ureq::Timeout::Global) => Some("For a slow model, raise LLM_TIMEOUT"),
            BodyExceedsLimit(_) => Some("That is over 10 MB. Set max_tokens in LLM_EXTRA_BODY"),
            // A failed check of the server's certificate comes in these three forms.
            Tls(_) | Rustls(_) => Some(certificate),
            Io(error) if error.kind() == InvalidData => Some(certificate),
            Io(error) if [ConnectionReset, UnexpectedEof].contains(&error.kind()) => {
                Some("The server closed the connection. Its log may say why")
            }
            _ => None,
        }
    }
}

// These lines make `Failure` an error, as in hook.rs.
impl std::error::Error for Failure {}
impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}
