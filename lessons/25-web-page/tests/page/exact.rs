//! No character of an answer is lost.

use lesson_web_page::render_markdown;
use regex::Regex;

/// What a reader sees.
fn shown(markdown: &str) -> String {
    let html = render_markdown(markdown);
    let text = Regex::new("<[^>]*>").unwrap().replace_all(&html, "");
    html_escape::decode_html_entities(text.trim()).into_owned()
}

const NOT_MARKDOWN: [&str; 21] = [
    "2*3*4",
    "2**3**4",
    "(a+b)*(c+d)*e",
    "10%*3*4",
    "单价*数量*折扣",
    "src/*.rs and tests/*.rs",
    "**/*.rs or **/*.md",
    "COUNT(*) and COUNT(*)",
    r#"split("*", "*")"#,
    "__init__.py",
    r"\(x\) and \[y\]",
    r"\(a_1*b_2*c\) \{1\} 5\%",
    r"C:\logs\*.txt and \\server\.share",
    "&lt; is written &amp;lt; or &#60;",
    "handlers[0](event)",
    "[top](#top) [root](/etc/hosts) [run](javascript:go)",
    "![logo](//spy.example/a.png)",
    "3~5 or 7~9",
    "tea[^1]",
    "a < b > c",
    "Vec<String>",
];

#[test]
fn what_is_not_markdown_is_shown_as_written_wherever_it_stands() {
    for text in NOT_MARKDOWN {
        assert_eq!(shown(text), text);
        for place in [
            "# 茶 TEXT",
            "茶\r\n   **é** TEXT\r\nend",
            "> - one\n>\t茶 TEXT",
            "> lazy\n茶 TEXT",
            "- [x] 茶 TEXT",
            "[a]: b\n茶 TEXT",
            "before\n| a | b |\n|-|-|\n  | `|` \\| 茶 | TEXT |",
        ] {
            let seen = shown(&place.replace("TEXT", text));
            assert!(seen.contains(text), "{text:?} in {place:?} gave {seen:?}");
        }
    }
}

#[test]
fn what_is_markdown_is_still_formatted() {
    let html = render_markdown("*a* (_b_) **c** ***d*** **.env** ~~e~~ 见**f**");
    let wanted = "<p><em>a</em> (<em>b</em>) <strong>c</strong> <em><strong>d</strong></em> \
        <strong>.env</strong> <del>e</del> 见<strong>f</strong></p>\n";
    assert_eq!(html, wanted);
}

#[test]
fn a_table_keeps_every_cell() {
    let html = render_markdown("| a | b |\n|-|-|\n| `ls | wc` | count |\n| `x \\| y` | p \\| q |");
    assert!(html.contains("<td><code>ls | wc</code></td>\n<td>count</td>"), "{html}");
    assert!(html.contains("<td><code>x | y</code></td>\n<td>p | q</td>"), "{html}");
    assert_eq!(html.matches("<td").count(), 4, "{html}");

    let html = render_markdown("| a | b |\n|-|-|\n| 1 | 2 | 3 | <4> |\n| 5 |\n6 | 7");
    assert!(html.contains("<td>2</td><td>3 | &lt;4&gt;</td>"), "{html}");
    assert_eq!(html.matches("<td").count(), 7, "{html}");
}

#[test]
fn footnotes_definitions_and_titles_are_shown() {
    for text in ["[^1]: Ledger", "[^1]: The May ledger", "[2]: https://tea.example/ \"Menu\""] {
        assert_eq!(shown(&format!("Tea[^1]\n\n{text}")), format!("Tea[^1]\n{text}"));
    }
    assert_eq!(shown(r#"[tea](tea.md "Our menu") ![a](a.png "A tin")"#), "tea (Our menu)  (A tin)");
}

#[test]
fn numbers_fence_labels_and_backslashes_at_a_line_end_stay() {
    let html = render_markdown("3. tea\n7. cups");
    assert!(html.contains(r#"<li value="3">tea</li><li value="7">cups</li>"#), "{html}");
    let html = render_markdown("```python title=a.py\nif a\n```");
    assert!(html.contains(r#"data-language="python title=a.py""#) && html.contains("s-keyword"));
    assert_eq!(render_markdown("make \\\nall"), "<p>make \\<br />\nall</p>\n");
    assert_eq!(shown("\\[\nx\n=\ny\n\\]"), "\\[\nx\n=\ny\n\\]");
}

/// Joins pieces of Markdown in many orders. Each order must keep every word, once.
#[test]
fn no_mixture_of_marks_loses_or_doubles_a_word() {
    let marks = [
        "*",
        "**",
        "_",
        "__",
        "~",
        "~~",
        "`",
        "\\",
        "|",
        " ",
        " ",
        "\n",
        "\n\n",
        "\t",
        "> ",
        "- ",
        "# ",
        "[",
        "]",
        "[^",
        "]: ",
        "(",
        ")",
        "<",
        ">",
        "&amp;",
        "茶",
        "\n|-|-|\n",
        "\r\n",
        "\r",
    ];
    let mut seed = 1usize;
    for _ in 0..3200 {
        let (mut text, mut words) = (String::new(), Vec::new());
        for number in 10..30 {
            seed = seed * 75 % 65537;
            if let Some(mark) = marks.get(seed % 40) {
                text += mark;
            } else {
                text += &format!("w{number}");
                words.push(format!("w{number}"));
            }
        }
        let html = render_markdown(&text);
        for word in words {
            assert_eq!(html.matches(&word).count(), 1, "{word} in {text:?} gave {html}");
        }
    }
}
