use jiff::Timestamp;
use lesson_tools::{CurrentTime, TextStats, add_tools};
use miniagent::{Registry, Tool, ToolCall, Value, json};

fn time(moment: &str, args: Value) -> Result<String, String> {
    CurrentTime::at(moment.parse().unwrap(), &args).map_err(|error| error.to_string())
}

fn stats(text: &str) -> String {
    TextStats.call(&json!({"text": text})).unwrap()
}

const NEW_YEARS_EVE: &str = "2025-12-31T20:30:00Z";

#[test]
fn a_zone_can_change_the_date_and_its_name_can_be_in_any_case() {
    for zone in ["Asia/Shanghai", " asia/shanghai "] {
        let shown = time(NEW_YEARS_EVE, json!({"timezone": zone})).unwrap();
        assert_eq!(shown, "Thursday 2026-01-01 04:30:00 +08:00");
    }
}

#[test]
fn summer_time_is_followed() {
    let args = json!({"timezone": "Europe/London", "format": "%H:%M %Z"});
    assert_eq!(time("2025-03-30T00:59:00Z", args.clone()).unwrap(), "00:59 GMT");
    assert_eq!(time("2025-03-30T01:00:00Z", args).unwrap(), "02:00 BST");
}

#[test]
fn a_format_can_hold_chinese() {
    let args = json!({"timezone": "UTC", "format": "%Y年%m月%d日"});
    assert_eq!(time(NEW_YEARS_EVE, args).unwrap(), "2025年12月31日");
}

#[test]
fn null_and_empty_arguments_count_as_left_out() {
    let plain = time(NEW_YEARS_EVE, json!({})).unwrap();
    assert_eq!(time(NEW_YEARS_EVE, json!({"format": "", "timezone": null})).unwrap(), plain);
}

#[test]
fn a_bad_format_is_an_error_that_shows_a_good_one() {
    for format in ["YYYY-MM-DD", "iso", "%", "%Y %J", "100%%", "%茶"] {
        let error = time(NEW_YEARS_EVE, json!({"format": format})).unwrap_err();
        assert!(error.contains(format) && error.contains("%Y-%m-%d"), "{error}");
    }
    let error = time(NEW_YEARS_EVE, json!({"format": "%Y".repeat(101)})).unwrap_err();
    assert!(error.contains("200 bytes"), "{error}");
    assert!(time(NEW_YEARS_EVE, json!({"format": ["%Y"]})).unwrap_err().contains("`format`"));
}

#[test]
fn an_unknown_zone_is_an_error_and_never_a_guess() {
    for zone in ["Asia/Beijing", "UTC+8", "Shanghai", "../UTC"] {
        let error = time(NEW_YEARS_EVE, json!({"timezone": zone})).unwrap_err();
        assert!(error.contains(zone) && error.contains("Asia/Shanghai"), "{error}");
    }
}

#[test]
fn the_tool_reads_the_real_clock() {
    let before = Timestamp::now().as_second();
    let shown: i64 = CurrentTime.call(&json!({"format": "%s"})).unwrap().parse().unwrap();
    assert!((before..=Timestamp::now().as_second()).contains(&shown));
}

#[test]
fn english_chinese_and_a_mixture_are_counted_as_a_reader_would() {
    assert_eq!(stats("It's 3.50 - cheap!"), "characters: 18 (0 Chinese), words: 3, lines: 1");
    assert_eq!(stats("你好，世界。"), "characters: 6 (4 Chinese), words: 4, lines: 1");
    assert_eq!(stats("买tea两罐"), "characters: 6 (3 Chinese), words: 4, lines: 1");
    assert_eq!(stats("𠮷"), "characters: 1 (1 Chinese), words: 1, lines: 1");
    assert_eq!(stats(""), "characters: 0 (0 Chinese), words: 0, lines: 0");
}

#[test]
fn an_accent_an_emoji_and_a_windows_line_end_are_one_character_each() {
    assert_eq!(stats("cafe\u{301}"), stats("café"));
    assert_eq!(stats("👩‍👩‍👧"), "characters: 1 (0 Chinese), words: 0, lines: 1");
    assert_eq!(stats("a\r\nb\r\n"), "characters: 4 (0 Chinese), words: 2, lines: 2");
}

#[test]
fn missing_or_huge_text_is_an_error() {
    assert!(TextStats.call(&json!({})).unwrap_err().to_string().contains("`text`"));
    let huge = json!({"text": "a".repeat(1_000_001)});
    assert!(TextStats.call(&huge).unwrap_err().to_string().contains("in parts"));
}

#[test]
fn both_tools_are_added_and_only_read() {
    let mut tools = Registry::default();
    add_tools(&mut tools);
    for name in ["current_time", "text_stats"] {
        assert!(tools.find(name).is_ok());
        assert!(tools.only_reads(&ToolCall::new(name, json!({}))));
    }
}
