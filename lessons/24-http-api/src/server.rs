//! Starting and ending.

use crate::guard::{self, Guard};
use crate::stand_in::{EXAMPLES, StandIn};
use crate::token::Token;
use crate::{App, ModelSource, Options, error, restart, routes};
use axum::{Router, extract::DefaultBodyLimit, middleware, serve::ListenerExt};
use lesson_sessions::{Parts, Store};
use miniagent::{Client, Config, Model, Result, Value, files, json};
use std::fs::File;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

/// A long pasted document fits. Anything larger belongs in the workspace.
const MAX_BODY: usize = 1024 * 1024;

pub struct Server {
    app: App,
    guard: Guard,
    listener: TcpListener,
    address: SocketAddr,
    /// Keeps a second server out of the data folder.
    _lock: File,
}

impl Server {
    /// Checks the settings, takes the port and opens the database, so that all the ways to fail
    /// come before an address is printed.
    pub fn bind(config: &Config, model: ModelSource, options: &Options) -> Result<Server> {
        let wanted = SocketAddr::new(options.host, options.port);
        let refuse = |error| format!("cannot listen on {wanted}: {error}. Try another --port");
        let listener = TcpListener::bind(wanted).map_err(refuse)?;
        let address = listener.local_addr()?;

        let mut store = Store::open(&options.data)?;
        let lock = lock_folder(&store)?;
        let guard = Guard::new(config, options.host, Token::load(config, store.folder())?)?;
        if let Some(folder) = &options.workspace {
            store = store.with_workspace(folder)?;
        }

        let mut config = config.clone();
        let (given, mut about) = choose_model(&mut config, model)?;
        let parts = Parts::new(&config, given, store.folder(), options.log)?;
        describe_agent(&parts, &mut about)?;
        about["server"] = json!({
            "data": std::path::absolute(&options.data)?.display().to_string(),
            "temporary": options.temporary,
            "workspace": store.new_workspace,
            "command": options.program.as_ref().map(|name| restart::command(name, address.port())),
        });
        let (capabilities, options) = (Arc::new(about), options.clone());
        let (list_bell, sessions) = Default::default();
        let app = App { store, capabilities, list_bell, parts, options, sessions };
        Ok(Server { app, guard, listener, address, _lock: lock })
    }

    /// Where to find it from this computer, such as `http://127.0.0.1:8000`.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() && address.is_ipv4() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}")
    }

    /// What every request must carry.
    pub fn token(&self) -> &str {
        &self.guard.token.0
    }

    /// The address to show to the user. A browser that opens it is signed in.
    pub fn link(&self) -> String {
        format!("{}/?token={}", self.url(), self.token())
    }

    /// Serves the API, and `more` behind the same guard, until Ctrl-C or SIGTERM. It then stops
    /// every run.
    pub fn serve(self, more: Router) -> Result<()> {
        // A request meets the layers from the last to the first.
        let router = routes::all()
            .with_state(self.app.clone())
            .merge(more)
            .layer(DefaultBodyLimit::max(MAX_BODY))
            .layer(middleware::map_response(error::reshape))
            .layer(middleware::from_fn_with_state(self.guard, guard::check));
        self.listener.set_nonblocking(true)?;
        let served = tokio::runtime::Runtime::new()?.block_on(async {
            // Left alone, TCP holds small writes back to bundle them, and each delta is small.
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
            tokio::select! {
                served = axum::serve(listener, router) => served,
                signal = tokio::signal::ctrl_c() => signal,
                signal = terminated() => signal,
            }
        });
        self.app.close_all();
        Ok(served?)
    }
}

/// `kill` and service managers send SIGTERM.
async fn terminated() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        signal(SignalKind::terminate())?.recv().await;
        Ok(())
    }
    #[cfg(not(unix))]
    std::future::pending().await
}

/// A second server would show this one's runs, and could neither stop nor approve them.
fn lock_folder(store: &Store) -> Result<File> {
    let file = files::append(&store.folder().join("server.lock"))?;
    if file.try_lock().is_err() {
        let place = store.folder().display();
        let advice = "Close it, or use another --data";
        return Err(format!("another miniagent is serving {place}. {advice}").into());
    }
    Ok(file)
}

/// The model, unless it is the real one, and what `/capabilities` says of it.
fn choose_model(
    config: &mut Config,
    model: ModelSource,
) -> Result<(Option<Arc<dyn Model>>, Value)> {
    let about = |provider: &str, name: &str, examples: &[&str]| json!({"model": {"provider": provider, "name": name}, "examples": examples});
    Ok(match model {
        ModelSource::Live => {
            let mode = config.choice("LLM_MODE", &["local", "remote"])?;
            (None, about(mode, &Client::new(config)?.model, &[]))
        }
        ModelSource::StandIn => {
            config.set("CONTEXT_TOKENS", "1000000"); // rules have no context to run out of
            (Some(Arc::new(StandIn)), about("stand-in", "rule-based stand-in", &EXAMPLES))
        }
        ModelSource::Given(model) => (Some(model), about("custom", "custom", &[])),
    })
}

fn describe_agent(parts: &Parts, about: &mut Value) -> Result<()> {
    let agent = parts.rehearse()?;
    let mut tools = Vec::new();
    for (name, tool) in &agent.tools.by_name {
        let (description, dangerous) = (&tool.spec()["description"], !tool.only_reads(&json!({})));
        tools.push(json!({"name": name, "description": description, "dangerous": dangerous}));
    }
    about["features"] = json!({"streaming": true, "session_workspace": true});
    about["tools"] = json!(tools);
    about["max_iterations"] = json!(agent.max_steps);
    Ok(())
}
