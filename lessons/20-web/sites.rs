//! The demo's little web: three real servers on this computer.

use lesson_kit::{Response, Server};
use miniagent::json;

const PRICES: &str = r#"<html><head><style>td { color: green }</style></head><body>
<h1>Wholesale tea</h1>
<table><tr><td>Sencha</td><td>&pound;38 a kilo</td></tr></table>
<p><a href="/offer">Special offer</a></p></body></html>"#;

/// Like many pages today, it is empty until its script has run.
const QUOTE: &str = r#"<title>Quote</title><body><script>
document.body.innerHTML = `<label>Kilos <input type="number" name="kilos"></label>
  <button>Price it</button><p></p>`;
document.querySelector("button").onclick = () => {
  const kilos = document.querySelector("input").value;
  document.querySelector("p").textContent = `Total: £${kilos * 38}`;
};
</script>"#;

/// The shop's cash register. It asks for no password, since only this computer can reach it.
pub fn register() -> Server {
    Server::start(|_| {
        Response::new(200, "Fern Tea cash register: 41 orders today, £612 in the drawer")
    })
}

pub fn supplier(register_url: &str) -> Server {
    let register_url = register_url.to_string();
    Server::start(move |request| {
        let html =
            |page| Response::new(200, page).header("Content-Type", "text/html;charset=utf-8");
        match request.path.as_str() {
            "/" => html(PRICES),
            "/quote" => html(QUOTE),
            "/offer" => Response::new(302, "").header("Location", &register_url),
            _ => Response::new(404, ""),
        }
    })
}

/// Answers as SearXNG does, and knows one site.
pub fn search(supplier_url: &str) -> Server {
    let result = json!({"title": "Wholesale tea", "url": supplier_url, "content": "Loose leaf"});
    Server::start(move |_| Response::json(200, &json!({"results": [result]})))
}
