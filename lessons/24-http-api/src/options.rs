//! The command line's choices.

use miniagent::{Config, Model, Result, console::show};
use std::net::{IpAddr, Ipv4Addr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Each flag as `--help` shows it, and what it does.
pub const FLAGS: [(&str, &str); 4] = [
    ("--port N", "listen on this port (8000); 0 takes any that is free"),
    ("--host ADDRESS", "listen on this address (127.0.0.1)"),
    ("--data DIR", "keep the sessions and their workspaces in this folder"),
    ("--workspace DIR", "let new sessions work in this folder, and not in one of their own"),
];

/// Who plays the model.
#[non_exhaustive]
pub enum ModelSource {
    /// The real one named in the settings.
    Live,
    /// A few rules: see stand_in.rs.
    StandIn,
    /// One of your own, such as a test's script.
    Given(Arc<dyn Model>),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub host: IpAddr,
    pub port: u16,
    pub data: PathBuf,
    /// `data` is deleted when the server ends. A page says so.
    pub temporary: bool,
    /// The folder in which new sessions work. With `None`, each gets its own inside `data`.
    pub workspace: Option<PathBuf>,
    /// What the user types to start this server, without the flags. A page shows it with them.
    pub program: Option<String>,
    /// Approve every call without asking.
    pub yes: bool,
    /// Gets a label and a line for each warning and each failed run. The default prints them.
    pub log: fn(&str, &str),
}

impl Options {
    /// Port 8000 on loopback, asking before every call that writes.
    pub fn new(data: impl AsRef<Path>) -> Options {
        Options {
            host: Ipv4Addr::LOCALHOST.into(),
            port: 8000,
            data: data.as_ref().to_path_buf(),
            temporary: false,
            workspace: None,
            program: None,
            yes: false,
            log: show,
        }
    }

    /// Reads [`FLAGS`] and `--yes` through `value`. `data` is for when `--data` is not given.
    pub fn from_flags<'a>(value: impl Fn(&str) -> Option<&'a str>, data: &Path) -> Result<Options> {
        let mut options = Options::new(value("--data").map_or(data, Path::new));
        options.yes = value("--yes").is_some();
        options.workspace = value("--workspace").map(PathBuf::from);
        if let Some(port) = value("--port") {
            options.port = port.parse().map_err(|_| "give --port a number from 0 to 65535")?;
        }
        if let Some(host) = value("--host").filter(|host| !host.eq_ignore_ascii_case("localhost")) {
            let address = host.trim_matches(['[', ']']).parse();
            options.host = address.map_err(|_| "give --host an IP address, such as 127.0.0.1")?;
        }
        Ok(options)
    }
}

/// `config` with the user's own API_TOKEN and CORS_ALLOWED_ORIGINS. An offline demo ignores the
/// user's other settings, but its shell is real, so it must not ignore these.
pub fn with_user_settings(config: &Config, options: &Options) -> Result<Config> {
    let user = Config::load()?;
    if let (None, Some(folder)) = (&options.workspace, user.get("FILE_BASE_DIR")) {
        let advice = format!("To work there, add --workspace {folder}");
        (options.log)("Warning", &format!("sessions ignore FILE_BASE_DIR. {advice}"));
    }

    let mut config = config.clone();
    for name in ["API_TOKEN", "CORS_ALLOWED_ORIGINS"] {
        config.set(name, user.get(name).unwrap_or_default());
    }
    Ok(config)
}
