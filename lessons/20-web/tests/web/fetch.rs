use crate::{Web, assert_error, assert_has, html, redirect, stalling};
use lesson_kit::{Response, Server};
use lesson_streaming::StopFlag;
use miniagent::json;
use std::time::Duration;

fn fetch(site: &Server, settings: &[(&str, &str)]) -> String {
    Web::new(site, settings).call("fetch_page", json!({"url": site.url}))
}

fn fetch_one(response: fn() -> Response) -> String {
    fetch(&Server::start(move |_| response()), &[])
}

#[test]
fn a_page_becomes_its_words_with_whole_link_addresses() {
    let page = "<head><style>p{}</style><script>track()</script></head><h1>Tea &amp; 茶</h1>\
        <p>See <a href='list?a=1&amp;b=2'>the <b>new</b> list</a>, <a href='#top'>top</a>.\
        <table><tr><th>Tea<th>Price<tr><td>Sencha<td>38</table><pre>if a:\n    b</pre>";
    let site = Server::start(move |_| html(page));
    let url = &site.url;
    let wanted = format!(
        "Page: {url}/\n# Tea & 茶\nSee the new list ({url}/list?a=1&b=2), top.\n\
        Tea │Price\nSencha│38\nif a:\n    b"
    );
    assert_eq!(fetch(&site, &[]), wanted);
}

#[test]
fn text_is_decoded_as_its_header_says_and_json_is_left_alone() {
    let gbk = || Response::new(200, [0xb2, 0xe8]).header("Content-Type", "text/plain; charset=GBK");
    assert_has(&fetch_one(gbk), "\n茶");
    assert_has(&fetch_one(|| Response::json(200, &json!({"a": "<b>"}))), r#"{"a":"<b>"}"#);
}

#[test]
fn a_page_may_name_its_encoding_in_a_tag_and_bad_bytes_are_reported() {
    let read = |header: &'static str, tag: &str| {
        let page = [tag.as_bytes(), b"<p>\xb2\xe8"].concat();
        let reply = move |_: &_| Response::new(200, page.clone()).header("Content-Type", header);
        fetch(&Server::start(reply), &[]).split_once('\n').unwrap().1.to_string()
    };
    let old_form = "<META http-equiv=Content-Type content='text/html; charset=gb2312'>";
    assert_eq!(read("text/html", "<meta charset=\"gbk\">"), "茶");
    assert_eq!(read("text/html", old_form), "茶");
    assert_eq!(read("text/html; charset=gbk", "<meta charset=utf-8>"), "茶");
    assert_has(&read("text/html", ""), "bytes that are not UTF-8]");
}

#[test]
fn a_long_page_comes_in_pieces_that_add_up_to_the_whole() {
    let site = Server::start(|_| {
        Response::new(200, "绿茶".repeat(3000)).header("Content-Type", "text/plain")
    });
    let web = Web::new(&site, &[]);
    let (mut whole, mut offset) = (String::new(), Some("0".to_string()));
    while let Some(next) = offset {
        let piece = web.call("fetch_page", json!({"url": site.url, "offset": next}));
        whole += piece.lines().nth(1).unwrap();
        offset = piece.split_once("offset=").map(|(_, rest)| rest.replace(']', ""));
    }
    assert_eq!(whole, "绿茶".repeat(3000));
    assert_eq!(site.received().len(), 3);
    let at = |offset| web.call("fetch_page", json!({"url": site.url, "offset": offset}));
    assert_error(&at(json!(u64::MAX)), "smaller offset");
    assert_error(&at(json!(-1)), "whole number");
}

#[test]
fn links_are_resolved_against_where_the_redirects_ended() {
    let site = Server::start(|request| match request.path.as_str() {
        "/" => redirect("shop/"),
        _ => html("<a href='green'>Green</a>"),
    });
    assert_eq!(fetch(&site, &[]), format!("Page: {0}/shop/\nGreen ({0}/shop/green)", site.url));
}

#[test]
fn links_are_resolved_against_the_base_that_a_page_names() {
    let site = Server::start(|_| html("<base href='/shop/'><a href='green'>Green</a>"));
    assert_has(&fetch(&site, &[]), &format!("Green ({}/shop/green)", site.url));
}

#[test]
fn by_default_a_server_on_this_computer_gets_no_request() {
    let site = Server::start(|_| html("private"));
    let web = Web::new(&site, &[("WEB_ALLOW", ""), ("WEB_SCOPE", "")]);
    for url in [site.url.clone(), site.url.replace("127.0.0.1", "127.1")] {
        assert_error(&web.call("fetch_page", json!({"url": url})), "local or private");
    }
    assert!(site.received().is_empty());
}

#[test]
fn a_redirect_to_a_server_that_is_not_allowed_is_not_followed() {
    let register = Server::start(|_| html("private"));
    let register_url = register.url.clone();
    let site = Server::start(move |_| redirect(&register_url));
    assert_error(&fetch(&site, &[("WEB_SCOPE", "public")]), "local or private");
    assert_error(&fetch(&site, &[]), "not an allowed address");
    assert!(register.received().is_empty());
    assert_has(
        &fetch(&site, &[("WEB_ALLOW", &format!("{},{}", site.url, register.url))]),
        "\nprivate",
    );
}

#[test]
fn what_cannot_be_read_is_an_error_that_names_the_cause() {
    assert_error(&fetch_one(|| redirect("/")), "more than 10 times");
    assert_error(&fetch_one(|| redirect("file:///no-such-file")), "http:// or https://");
    assert_error(&fetch_one(|| Response::new(404, "Gone fishing")), "404");
    assert_error(&fetch_one(|| html("<script>draw()</script>")), "may need a browser");
    assert_error(&fetch_one(|| html(&"<table><tr><td>a".repeat(200))), "too deeply");
    assert_error(&fetch_one(Response::hang_up), "could not be fetched");
    let pdf = || Response::new(200, "%PDF").header("Content-Type", "application/pdf");
    assert_error(&fetch_one(pdf), "application/pdf");
}

#[test]
fn a_page_over_the_size_limit_is_refused_whether_or_not_it_says_so() {
    assert_error(&fetch_one(|| Response::new(200, vec![b'a'; 10_000_001])), "over 10 MB");
    let unannounced = || Response::stream(vec![vec![b'a'; 1_000_000]; 11], Duration::ZERO);
    assert_error(&fetch_one(unannounced), "over 10 MB");
}

#[test]
fn a_page_that_drips_runs_into_the_time_limit() {
    let site = Server::start(|_| Response::stream(vec!["a"; 5000], Duration::from_millis(100)));
    assert_error(&fetch(&site, &[("WEB_TIMEOUT", "1")]), "WEB_TIMEOUT");
}

#[test]
fn tags_nested_without_end_run_into_the_time_limit() {
    let site = Server::start(|_| html(&"<div>".repeat(1_000_000)));
    assert_error(&fetch(&site, &[("WEB_TIMEOUT", "1")]), "WEB_TIMEOUT");
}

#[test]
fn a_stop_ends_the_wait_for_a_page() {
    let stop = StopFlag::default();
    let (site, _release) = stalling(&stop);
    let web = Web::stoppable(&site, &[], &stop);
    assert_error(&web.call("fetch_page", json!({"url": site.url})), "interrupted");
}
