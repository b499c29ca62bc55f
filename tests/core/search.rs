use crate::harness::{assert_has, closed_port};
use lesson_kit::{Response, Server};
use miniagent::{Result, Tool, json, tools::search::Search};

const PAGE: &str = r#"
<div class="result results_links result--ad ">
  <a rel="nofollow" class="result__a" href="https://ads.example/">Buy now</a>
  <a class="result__snippet" href="https://ads.example/">An advert</a></div>
<div class="result results_links web-result ">
  <a rel="nofollow" class="result__a" href="https://bare.example/?a=1&amp;b=2">No snippet</a></div>
<div class="result results_links web-result ">
  <a rel="nofollow" class="result__a"
     href="//duckduckgo.com/l/?uddg=https%3A%2F%2Ftea.example%2F%E8%8C%B6%3Fq%3D1&amp;rut=9">Tea &amp; <b>cake</b></a>
  <a class="result__snippet" href="x">It&#x27;s &lt;80 &quot;degrees&quot; &amp;lt;</a></div>"#;

fn search(status: u16, page: &str) -> Result<String> {
    let page = page.to_string();
    let server = Server::start(move |_| Response::new(status, page.clone()));
    let result = Search(server.url.clone()).call(&json!({"query": "茶 & q=2"}));
    let request = &server.received()[0];
    assert_eq!(request.body, "q=%E8%8C%B6+%26+q%3D2");
    assert_has(&request.headers["user-agent"], &["Mozilla"]);
    result
}

#[test]
fn results_have_real_urls_and_no_adverts_or_markup() {
    let expected = "No snippet\nhttps://bare.example/?a=1&b=2\n\n\n\
        Tea & cake\nhttps://tea.example/茶?q=1\nIt's <80 \"degrees\" &lt;";
    assert_eq!(search(200, PAGE).unwrap(), expected);
    assert_eq!(search(200, &PAGE.repeat(9)).unwrap().matches("https://").count(), 5);
}

#[test]
fn blocked_and_unreachable_are_errors_unlike_no_results() {
    assert_eq!(search(200, "<div class=\"no-results\"></div>").unwrap(), "No results.");
    for (status, page) in
        [(202, ""), (403, ""), (200, "Log in to the Wi-Fi"), (200, "<form id=\"challenge-form\">")]
    {
        assert_has(&search(status, page).unwrap_err().to_string(), &["blocked"]);
    }
    let error = Search(closed_port()).call(&json!({"query": "tea"})).unwrap_err();
    assert_has(&error.to_string(), &["unreachable"]);
}
