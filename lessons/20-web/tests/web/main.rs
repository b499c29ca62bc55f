//! Every server here is one that the test starts on loopback. Other addresses are only ever given
//! to the rule as a pure function.

mod address;
mod browser;
mod fetch;
mod known;
mod search;

use lesson_kit::{Response, Server, TempDir, offline_config, tempdir};
use lesson_streaming::StopFlag;
use miniagent::{Config, Registry, ToolCall, Value, executor::run_call};
use std::sync::Mutex;
use std::sync::mpsc;

/// The lesson's tools, able to reach `site` and nothing else.
struct Web {
    tools: Registry,
    folder: TempDir,
}

impl Web {
    fn new(site: &Server, settings: &[(&str, &str)]) -> Web {
        Web::stoppable(site, settings, &StopFlag::default())
    }

    fn stoppable(site: &Server, settings: &[(&str, &str)], stop: &StopFlag) -> Web {
        let (folder, mut tools) = (tempdir().unwrap(), Registry::default());
        let mut config = offline_config(folder.path());
        config.set("WEB_SCOPE", "listed");
        config.set("WEB_ALLOW", &site.url);
        config.set("WEB_TIMEOUT", "120");
        config.set("CHROMIUM_PATH", &std::env::var("CHROMIUM_PATH").unwrap_or_default());
        #[cfg(unix)]
        fence_chromium(&mut config, folder.path());
        settings.iter().for_each(|(name, value)| config.set(name, value));
        lesson_web::add_tools(&mut tools, &config, stop).unwrap();
        Web { tools, folder }
    }

    /// What the model would see.
    fn call(&self, name: &str, args: Value) -> String {
        run_call(&self.tools, &ToolCall::new(name, args)).text
    }
}

/// Puts fenced-chromium.sh in front of the browser, if there is one.
#[cfg(unix)]
fn fence_chromium(config: &mut Config, folder: &std::path::Path) {
    use std::os::unix::fs::symlink;
    let Ok(real) = lesson_web::find_chromium(config) else { return };
    let script = lesson_kit::root().join("lessons/20-web/tests/web/fenced-chromium.sh");
    symlink(script, folder.join(".chromium")).unwrap();
    symlink(real, folder.join(".chromium-real")).unwrap();
    config.set("CHROMIUM_PATH", &folder.join(".chromium").to_string_lossy());
}

fn config(settings: &[(&str, &str)]) -> Config {
    let mut config = Config::default();
    settings.iter().for_each(|(name, value)| config.set(name, value));
    config
}

fn html(page: &str) -> Response {
    Response::new(200, page).header("Content-Type", "text/html; charset=utf-8")
}

fn redirect(place: &str) -> Response {
    Response::new(302, "").header("Location", place)
}

/// Raises `stop` when a request comes, and does not answer until the returned sender is dropped.
fn stalling(stop: &StopFlag) -> (Server, mpsc::Sender<()>) {
    let (release, held) = mpsc::channel();
    let (stop, held) = (stop.clone(), Mutex::new(held));
    let server = Server::start(move |_| {
        stop.stop();
        let _ = held.lock().unwrap().recv();
        Response::hang_up()
    });
    (server, release)
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}

#[track_caller]
fn assert_error(text: &str, wanted: &str) {
    assert!(text.starts_with("Error: ") && text.contains(wanted), "no {wanted:?} error:\n{text}");
}
