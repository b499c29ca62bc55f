use lesson_web_page::{render_code, render_document, render_markdown};
use regex::Regex;

const DIAGRAM: &str = "```mermaid\nflowchart LR\n  Order --> Pack\n```";

/// Judges the output apart from the renderer: every tag must have one of these harmless shapes.
fn assert_harmless(markdown: &str) {
    let allowed = Regex::new(
        r##"(?x) ^ < (?: /[a-z0-9]+ | (?:br|hr)\ /
        | p|em|strong|del|code|pre|ul|ol|li|blockquote|h[1-6]|table|thead|tbody|tr|th|td
        | (?:p|div|span|figure|th|td) \ class="[^"]*" (?:\ data-language="[^"]*")?
        | a\ href="(?i:https?://|mailto:)[^"]*"\ title="[^"]*"\ target="_blank"\ rel="noreferrer"
        | a\ href="\#"\ data-file="[^"]*"
        | img\ data-file="[^"]*"\ alt="[^"]*"
        ) > $"##,
    );
    let (allowed, html) = (allowed.unwrap(), render_markdown(markdown));
    for (start, _) in html.match_indices('<') {
        let tag = html[start..].split_inclusive('>').next().unwrap();
        assert!(allowed.is_match(tag), "{markdown:?} gave {tag}");
    }
}

#[test]
fn hostile_markdown_gives_only_harmless_tags_wherever_streaming_cuts_it() {
    let hostile = include_str!("../../e2e/hostile.md");
    assert_harmless(hostile);
    for (cut, _) in hostile.char_indices().step_by(23) {
        assert_harmless(&hostile[..cut]);
    }
}

#[test]
fn html_is_shown_as_text_and_not_dropped() {
    assert_eq!(render_markdown("a Vec<String>"), "<p>a Vec&lt;String&gt;</p>\n");
    assert!(render_markdown("<script>\nrun()\n</script>").contains("&lt;script&gt;\nrun()"));
    assert!(render_markdown("one<BR>two").contains("one<br />\ntwo"));
}

#[test]
fn a_remote_image_becomes_a_link_and_a_workspace_image_is_left_to_the_page() {
    let html = render_markdown("![our *new* tin](https://spy.example/a.png) after");
    assert!(!html.contains("<img") && html.contains(">our new tin</a></span> after"), "{html}");
    assert_eq!(render_markdown("![a](b/c.png)"), "<p><img data-file=\"b/c.png\" alt=\"a\"></p>\n");
}

#[test]
fn links_lead_to_the_web_to_email_or_to_files() {
    let html = render_markdown("[a](HTTPS://tea.example/?a&b) <shop@tea.example> [b](notes.md)");
    assert!(html.contains(r#"href="HTTPS://tea.example/?a&amp;b""#), "{html}");
    assert!(html.contains(r#"href="mailto:shop@tea.example""#), "{html}");
    assert!(html.contains(r#"data-file="notes.md""#), "{html}");
    assert_eq!(
        render_markdown("[a](/chat/stream?message=x)"),
        "<p>[a](/chat/stream?message=x)</p>\n"
    );
}

#[test]
fn a_bare_address_becomes_a_link_without_the_punctuation_around_it() {
    let address = "https://tea.example/a_b_(c)?d=1";
    for text in ["See URL.", "(URL)", "见 URL。", "[URL](URL)"] {
        let html = render_markdown(&text.replace("URL", address));
        assert!(html.contains(&format!(">{address}</a>")), "{html}");
        assert_eq!(html.matches("<a ").count(), 1, "{html}");
    }
}

#[test]
fn a_table_keeps_its_alignment_without_a_style() {
    let html = render_markdown("| Tea | Tins |\n|---|--:|\n| Oolong | 18 |");
    assert!(html.contains(r#"<td class="right">18</td>"#) && !html.contains("style"), "{html}");
}

#[test]
fn a_file_saved_on_windows_renders_like_any_other() {
    let clean = format!("# Tea\n\n| a |\n|---|\n| 1 |\n\n```rust\nlet a;\n```\n\n{DIAGRAM}\n");
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    assert_eq!(render_markdown(&saved), render_markdown(&clean));
}

#[test]
fn code_is_highlighted_by_name_or_extension_in_any_case() {
    for language in ["python", "PY", "rust", "TypeScript", "shell"] {
        assert!(render_code("if a\n", language).contains("s-keyword"), "{language}");
    }
    assert!(render_code("if a < b", "unheard-of").contains("<pre>if a &lt; b</pre>"));
}

#[test]
fn minified_code_is_shown_whole_but_plain() {
    let line = "if(a)b();".repeat(1000);
    assert!(render_code(&line, "js").contains(&format!("<pre>{line}</pre>")));
}

#[test]
fn a_diagram_is_marked_for_drawing_once_its_fence_is_closed() {
    assert!(render_markdown(DIAGRAM).starts_with("<div class=\"undrawn\">"));
    let streaming = render_markdown(DIAGRAM.trim_end_matches('`'));
    assert!(
        !streaming.contains("undrawn") && streaming.contains("Order --&gt; Pack"),
        "{streaming}"
    );
}

#[test]
fn chinese_reads_as_it_was_meant() {
    assert_eq!(render_markdown("**注意：**库存"), "<p><strong>注意：</strong>库存</p>\n");
    for text in ["好的~ 谢谢~", "3~5天，或7~9天", "a ~b~ c"] {
        assert_eq!(render_markdown(text), format!("<p>{text}</p>\n"));
    }
    assert_eq!(render_markdown("原价~~100~~元"), "<p>原价<del>100</del>元</p>\n");
    assert!(render_markdown("| a |\n|---|\n| 好~的~ ~~x~~ |").contains("好~的~ <del>x</del>"));
    let html = render_markdown("请看https://tea.example/menu了解详情");
    assert!(html.contains(">https://tea.example/menu</a>了解详情"), "{html}");
}

#[test]
fn a_line_break_stays_in_a_reply_and_joins_in_a_file() {
    assert_eq!(render_markdown("one\ntwo"), "<p>one<br />\ntwo</p>\n");
    assert_eq!(render_document("one\ntwo"), "<p>one\ntwo</p>\n");
}
