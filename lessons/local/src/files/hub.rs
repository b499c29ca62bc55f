//! Gets a model from Hugging Face, into the cache that its own libraries use.

use super::checksum::Checksum;
use super::{folder, transfer};
use crate::network::{config::Config, weights};
use crate::{Result, about};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy, http::Response};

pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    agent: Agent,
}

/// What the hub says about one file.
struct Listing {
    /// The version of the model that the file belongs to.
    commit: String,
    checksum: Checksum,
}

impl Hub {
    /// Follows the same variables as Hugging Face's own libraries.
    pub fn from_environment() -> Result<Hub> {
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let caches = path("XDG_CACHE_HOME").or(env::home_dir().map(|home| home.join(".cache")));
        let home = path("HF_HOME").or(caches.map(|caches| caches.join("huggingface")));
        let cache = path("HF_HUB_CACHE").or(home.map(|home| home.join("hub")));
        let cache = cache.ok_or("set HF_HOME to a folder for the model")?;

        let endpoint = env::var("HF_ENDPOINT").ok().filter(|address| !address.trim().is_empty());
        let endpoint = endpoint.as_deref().unwrap_or("https://huggingface.co");
        Ok(Hub::new(endpoint, &cache, Proxy::try_from_env()))
    }

    pub fn new(endpoint: &str, cache: &Path, proxy: Option<Proxy>) -> Hub {
        // The computer's own list of authorities includes that of a school or a company.
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let settings = Agent::config_builder()
            .tls_config(tls)
            .proxy(proxy)
            .http_status_as_error(false)
            .timeout_resolve(Some(Duration::from_secs(15)))
            .timeout_connect(Some(Duration::from_secs(15)))
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .timeout_recv_body(Some(Duration::from_secs(60)));
        let endpoint = endpoint.trim().trim_end_matches('/').to_string();
        Hub { endpoint, cache: cache.to_path_buf(), agent: settings.build().into() }
    }

    /// The folder that holds the model. If the cache has the model, this needs no network.
    pub fn fetch(&self, model: &str) -> Result<PathBuf> {
        if !is_model_name(model) {
            let example = crate::DEFAULT_MODEL;
            return Err(format!("{model:?} is not a model's name, such as {example}").into());
        }
        let home = self.cache.join(format!("models--{}", model.replace('/', "--")));
        if let Ok(commit) = fs::read_to_string(home.join("refs/main")) {
            let snapshot = home.join("snapshots").join(commit.trim());
            if folder::missing(&snapshot)?.is_none() {
                return Ok(snapshot);
            }
        }
        self.download(model, &home)
    }

    fn download(&self, model: &str, home: &Path) -> Result<PathBuf> {
        let Listing { commit, checksum: config } = self.require(model, "main", "config.json")?;
        let snapshot = home.join("snapshots").join(&commit);
        for needed in [&snapshot, &home.join("blobs"), &home.join("refs")] {
            fs::create_dir_all(needed).map_err(|error| about(needed, error))?;
        }
        let _lock = wait_for_other_downloads(home)?;
        let get = |file: &Checksum| {
            let partial = home.join("blobs").join(format!("{}.incomplete", file.hash));
            let url = self.url(model, &commit, &file.name);
            transfer::download(&self.agent, &url, file, &partial, &snapshot.join(&file.name))
        };

        // Two tiny files come first. They say whether we can run the model, and what else it needs.
        get(&config)?;
        Config::read(&snapshot)?;
        if self.list(model, &commit, "model.safetensors")?.is_none() {
            get(&self.require(model, &commit, weights::INDEX)?.checksum)?;
        }

        let mut files = Vec::new();
        for name in folder::names(&snapshot)? {
            files.push(self.require(model, &commit, &name)?.checksum);
        }
        let megabytes = transfer::megabytes(files.iter().map(|file| file.size).sum());
        eprintln!("[Download] {model} is {megabytes} MB. It is saved once, in {}", home.display());

        folder::write_checksums(&snapshot, &files)?;
        files.iter().try_for_each(get)?;
        folder::write_whole(&home.join("refs/main"), &mut commit.as_bytes())?;
        Ok(snapshot)
    }

    fn require(&self, model: &str, commit: &str, name: &str) -> Result<Listing> {
        let absent = || format!("{} has no model named {model} with a {name}", self.endpoint);
        self.list(model, commit, name)?.ok_or_else(|| absent().into())
    }

    /// `None` if there is no such file.
    fn list(&self, model: &str, commit: &str, name: &str) -> Result<Option<Listing>> {
        let url = self.url(model, commit, name);
        let ask = |redirects| {
            let request = self.agent.head(&url).config().max_redirects(redirects).build();
            request.call().map_err(|error| transfer::unreachable(&url, error))
        };

        // A large file is on another server, and only the hub's own reply has its checksum.
        let first = ask(0)?;
        let is_moved = first.status().is_redirection() && header(&first, "x-linked-size").is_none();
        let last = if is_moved { &ask(10)? } else { &first };
        match last.status().as_u16() {
            // The hub answers 401 for a name that it does not know.
            401 | 404 => return Ok(None),
            400.. => return Err(transfer::refused(&url, last.status())),
            _ => {}
        }

        let either = |name| header(&first, name).or(header(last, name));
        let size = either("x-linked-size").or(header(last, "content-length"));
        let hash = either("x-linked-etag").or(header(last, "etag"));
        match (either("x-repo-commit"), hash, size.and_then(|size| size.parse().ok())) {
            // These become names in the cache, so they must be what they claim to be.
            (Some(commit), Some(hash), Some(size)) if is_hash(commit) && is_hash(hash) => {
                let checksum = Checksum { name: name.to_string(), size, hash: hash.to_string() };
                Ok(Some(Listing { commit: commit.to_string(), checksum }))
            }
            _ => {
                Err(format!("{url} gave no checksum. Is HF_ENDPOINT a Hugging Face mirror?").into())
            }
        }
    }

    fn url(&self, model: &str, commit: &str, name: &str) -> String {
        format!("{}/{model}/resolve/{commit}/{name}", self.endpoint)
    }
}

/// Two programs that added to one file at the same time would ruin it.
fn wait_for_other_downloads(home: &Path) -> Result<fs::File> {
    let path = home.join("blobs/download.lock");
    let lock = fs::File::options().create(true).write(true).truncate(false).open(&path);
    let lock = lock.map_err(|error| about(&path, error))?;
    if lock.try_lock().is_err() {
        eprintln!("[Download] Waiting for another program that is downloading this model.");
        lock.lock().map_err(|error| about(&path, error))?;
    }
    Ok(lock)
}

/// A header's value, without the marks that surround an ETag.
fn header<'a>(response: &'a Response<ureq::Body>, name: &str) -> Option<&'a str> {
    Some(response.headers().get(name)?.to_str().ok()?.trim_start_matches("W/").trim_matches('"'))
}

fn is_hash(text: &str) -> bool {
    [40, 64].contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_model_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}
