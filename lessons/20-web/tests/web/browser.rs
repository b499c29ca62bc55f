use crate::{Web, assert_error, assert_has, html, redirect, stalling};
use lesson_kit::{Response, Server};
use lesson_streaming::StopFlag;
use miniagent::{ToolCall, json};

const FORM: &str = r#"<title>Order</title><p hidden>unseen</p><form action="/sent" target="_blank">
    <input name="note" value="old"> <select name="tea"><option>Assam<option>Sencha</select>
    <input type="checkbox" name="gift"> <input type="number" name="tins"> <input type="file">
    <button>Send</button></form> <button disabled>Later</button> <a href="/more">More</a>"#;

impl Web {
    fn open(&self, url: &str) -> String {
        self.call("browser", json!({"action": "open", "url": url}))
    }

    fn click(&self, element: u32) -> String {
        self.call("browser", json!({"action": "click", "element": element}))
    }

    fn type_in(&self, element: u32, text: &str) -> String {
        self.call("browser", json!({"action": "type", "element": element, "text": text}))
    }
}

#[test]
fn a_missing_browser_is_named_and_the_other_tools_still_work() {
    let site = Server::start(|_| html("Sencha"));
    let web = Web::new(&site, &[("CHROMIUM_PATH", "no-such-browser")]);
    assert_error(&web.open(&site.url), if cfg!(unix) { "CHROMIUM_PATH" } else { "WSL" });
    assert_has(&web.call("fetch_page", json!({"url": site.url})), "Sencha");
}

#[test]
#[cfg(unix)]
fn a_browser_that_quits_at_once_is_an_error() {
    let site = Server::start(|_| html(""));
    assert_error(&Web::new(&site, &[("CHROMIUM_PATH", "false")]).open(&site.url), "Chromium quit");
}

#[test]
fn a_bad_call_is_refused_before_a_browser_is_needed() {
    let (site, register) = (Server::start(|_| html("")), Server::start(|_| html("")));
    let web = Web::new(&site, &[("CHROMIUM_PATH", "no-such-browser")]);
    assert_error(&web.open("file:///no-such-file"), "http:// or https://");
    assert_error(&web.open(&register.url), "not an allowed address");
    assert_error(&web.click(1), "no page is open");
    assert_error(&web.call("browser", json!({"action": "scroll"})), "Use one of");
}

#[test]
fn of_the_browsers_actions_only_read_needs_no_approval() {
    let web = Web::new(&Server::start(|_| html("")), &[]);
    for action in ["open", "read", "click", "type", "screenshot"] {
        let call = ToolCall::new("browser", json!({"action": action}));
        assert_eq!(web.tools.only_reads(&call), action == "read");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_form_is_read_filled_in_and_sent() {
    let site = Server::start(|request| html(if request.path == "/" { FORM } else { "Thanks" }));
    let web = Web::new(&site, &[]);
    let page = web.open(&site.url);
    assert_has(
        &page,
        r#"[1 text "note" = "old"] [2 select "tea" = "Assam" of ["Assam","Sencha"]]"#,
    );
    assert_has(&page, "[7 button disabled] Later [8 link] More");
    assert!(!page.contains("unseen"), "{page}");

    assert_has(&web.type_in(1, "\");`${茶}"), "`${茶}");
    assert_has(&web.type_in(2, "sencha"), r#""tea" = "Sencha""#);
    assert_has(&web.click(3), r#""gift" = true"#);
    assert_has(&web.type_in(4, "2"), r#""tins" = "2""#);
    assert_error(&web.type_in(4, "many"), "not a number");
    assert_error(&web.type_in(2, "Coffee"), "no such option");
    assert_error(&web.type_in(5, "notes.txt"), "takes no text");
    assert_error(&web.click(7), "disabled");
    assert_error(&web.click(99), "no element 99");
    let sent = "/sent?note=%22%29%3B%60%24%7B%E8%8C%B6%7D&tea=Sencha&gift=on&tins=2\nThanks";
    assert_has(&web.click(6), sent);
    assert_error(&web.click(6), "no element 6");

    web.open(&site.url);
    let enter = json!({"action": "type", "element": "[1]", "text": "new", "submit": true});
    assert_has(&web.call("browser", enter), "/sent?note=new&");
}

#[test]
#[ignore = "needs Chromium"]
fn what_a_script_loads_is_waited_for_and_a_dialog_is_answered() {
    let page = r#"<button onclick="fetch('/stock').then(r => r.text()).then(t => out.append(t))">
        Stock</button>
        <button onclick="out.append(confirm('Sure?') ? 'gone' : 'kept')">Delete</button>
        <p id="out">"#;
    let site = Server::start(move |request| match request.path.as_str() {
        "/stock" => Response::stream(["12 ", "tins"], std::time::Duration::from_millis(300)),
        _ => html(page),
    });
    let web = Web::new(&site, &[]);
    web.open(&site.url);
    assert_has(&web.click(1), "12 tins");
    let cancelled = web.click(2);
    assert_has(&cancelled, "A dialog said \"Sure?\". Answered Cancel");
    assert_has(&cancelled, "kept");
    let confirmed = json!({"action": "click", "element": 2, "confirm": true});
    assert_has(&web.call("browser", confirmed), "keptgone");
}

#[test]
#[ignore = "needs Chromium"]
fn nothing_on_a_page_reaches_a_server_that_is_not_allowed() {
    let register = Server::start(|_| html("private"));
    let (url, socket) = (register.url.clone(), register.url.replace("http", "ws"));
    let page = format!(
        "<a href='/moved'>Offer</a><img src='{url}/image'><iframe src='{url}/frame'></iframe>\
        <script>fetch('{url}/script'); new WebSocket('{socket}/socket')</script>"
    );
    let site = Server::start(
        move |request| if request.path == "/" { html(&page) } else { redirect(&url) },
    );
    let web = Web::new(&site, &[]);
    assert_has(&web.open(&site.url), "Offer");
    assert_error(&web.click(1), "not an allowed address");
    assert_error(&web.open(&format!("{}/moved", site.url)), "not an allowed address");
    assert!(register.received().is_empty(), "{:?}", register.received());

    // Once the user allows it, the same page does get there.
    let web = Web::new(&site, &[("WEB_ALLOW", &format!("{},{}", site.url, register.url))]);
    web.open(&site.url);
    assert_has(&web.click(1), "private");
    for path in ["/image", "/frame", "/script"] {
        assert!(register.received().iter().any(|request| request.path == path), "{path}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_screenshot_is_a_new_png_in_the_workspace_and_a_download_is_refused() {
    let site = Server::start(|request| match request.path.as_str() {
        "/list" => Response::new(200, "a,b").header("Content-Disposition", "attachment"),
        _ => html(&"<p>Sencha".repeat(2000)),
    });
    let web = Web::new(&site, &[]);
    assert_has(&web.open(&site.url), "For more, use offset=7000");
    let rest = web.call("browser", json!({"action": "read", "offset": 7000}));
    assert!(rest.ends_with("Sencha"), "{rest}");
    let shoot = |path| web.call("browser", json!({"action": "screenshot", "path": path}));
    assert_eq!(shoot(None), "Saved screenshot-1.png");
    assert_eq!(shoot(None), "Saved screenshot-2.png");
    assert_eq!(shoot(Some("shots/a.png")), "Saved shots/a.png");
    assert!(std::fs::read(web.folder.path().join("shots/a.png")).unwrap().starts_with(b"\x89PNG"));
    assert_error(&shoot(Some("shots/a.png")), "does not exist yet");
    assert_error(&shoot(Some("notes.txt")), ".png");
    assert_error(&shoot(Some("../a.png")), "inside the workspace");
    assert_error(&web.open(&format!("{}/list", site.url)), "download");
}

#[test]
#[ignore = "needs Chromium"]
fn a_stop_closes_the_browser_and_the_next_open_starts_another() {
    let stop = StopFlag::default();
    let ((slow, _release), site) = (stalling(&stop), Server::start(|_| html("Sencha")));
    let web = Web::stoppable(&site, &[("WEB_ALLOW", &format!("{},{}", site.url, slow.url))], &stop);
    assert_error(&web.open(&slow.url), "stopped");
    stop.reset();
    assert_error(&web.click(1), "no page is open");
    assert_has(&web.open(&site.url), "Sencha");
}

#[test]
#[ignore = "needs Chromium"]
fn a_script_that_never_ends_runs_into_the_time_limit() {
    let site = Server::start(|_| html("<script>while (true) {}</script>"));
    assert_error(&Web::new(&site, &[("WEB_TIMEOUT", "2")]).open(&site.url), "WEB_TIMEOUT");
}
