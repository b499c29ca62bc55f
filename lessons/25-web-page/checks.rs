use super::filter;
use lesson_web_page::render_through;

fn html(markdown: &str) -> String {
    render_through(markdown, filter)
}

#[test]
fn html_within_a_line_is_shown_as_text() {
    let html = html("Done. <img src=x onerror=steal()>");
    assert!(!html.contains("<img"), "an `HtmlInline` node went through, and would run: {html}");
    assert!(html.contains("&lt;img src=x"), "show the HTML as `Text`. Do not drop it: {html}");
}

#[test]
fn a_block_of_html_is_shown_as_text() {
    let html = html("<script>\nsteal()\n</script>");
    assert!(!html.contains("<script"), "an `HtmlBlock` node went through, and would run: {html}");
    assert!(html.contains("steal()"), "show the block's `literal` as `Text`: {html}");
}

#[test]
fn an_image_from_a_server_becomes_a_link() {
    for address in ["https://spy.example/?sales=798", "HTTP://spy.example/a.png"] {
        let html = html(&format!("![logo]({address})"));
        assert!(!html.contains("<img"), "the browser would fetch this without a click: {html}");
        let link = format!(r#"<a href="{address}">logo</a>"#);
        assert!(html.contains(&link), "make it a `Link`, so that the reader can choose: {html}");
    }
}

#[test]
fn any_other_address_leaves_only_its_words() {
    for address in ["javascript:steal()", "//spy.example/a.png", "/chat/stream?message=hi"] {
        for markdown in [format!("[logo]({address})"), format!("![logo]({address})")] {
            let html = html(&markdown);
            let why = "is neither a file name nor a web address, so return `NodeValue::Escaped`";
            assert!(html == "<p>logo</p>\n", "{address} {why}: {html}");
        }
    }
}

#[test]
fn what_is_harmless_stays() {
    let markdown =
        "# Tea\n\n**Hot** `<b>` ![tin](tins/a.png) [menu](menu.md) [us](https://a.example)";
    let unfiltered = render_through(markdown, |node| node);
    let html = html(markdown);
    assert!(html == unfiltered, "none of this needs to change:\n{unfiltered}but it became\n{html}");
}
