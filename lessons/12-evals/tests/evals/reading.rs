use crate::Bench;
use lesson_evals::mentions;
use miniagent::{Value, json};

const GOOD: &str = r#"{"id": "a", "prompt": "Hi", "expected_contains": ["Hello"]}"#;

#[test]
fn a_bad_case_is_refused_with_its_line_number_and_the_cause() {
    let file = |file: Value| json!({"expected_files": [file]});
    let setup = |files: Value| json!({"setup_files": files});
    let bench = Bench::new();
    for (change, cause) in [
        (json!({"expected_contains": []}), "no check"),
        (json!({"expected_contains": [" "]}), "empty text"),
        (json!({"expected_contain": ["x"]}), "unknown field `expected_contain`"),
        (json!({"id": "A"}), "used twice"),
        (json!({"id": "../b"}), "names a folder"),
        (json!({"prompt": ""}), "`prompt` is empty"),
        (file(json!({"path": "a/../../b"})), "outside the workspace"),
        (file(json!({"path": "C:\\b"})), "C:"),
        (
            file(json!({"path": "b", "must_exist": false, "content_contains": "x"})),
            "must not exist",
        ),
        (setup(json!([{"path": bench.path("b"), "content": ""}])), "outside the workspace"),
        (setup(json!([{"path": "b"}])), "either `content` or `copy_from`"),
        (setup(json!([{"path": "b", "copy_from": "../b"}])), "uses `..`"),
        (setup(json!([{"path": "b", "copy_from": "b.pdf"}])), "no file \"b.pdf\""),
        (setup(json!([{"path": "b", "content": ""}, {"path": "b/c", "content": ""}])), "clashes"),
    ] {
        let mut case = json!({"id": "b", "prompt": "Hi", "expected_contains": ["x"]});
        case.as_object_mut().unwrap().extend(change.as_object().unwrap().clone());
        let error = bench.open(&format!("{GOOD}\n\n{case}")).err().unwrap().to_string();
        assert!(error.contains("line 3: ") && error.contains(cause), "{case}: {error}");
    }
}

#[test]
fn a_file_that_is_not_json_lines_says_so() {
    let error = |text: &str| Bench::new().open(text).err().unwrap().to_string();
    assert!(error(&format!("[{GOOD}]")).contains("line 1: write each case as one whole"));
    assert!(error(&GOOD[..20]).contains("line 1: EOF"));
    assert!(error("\n").contains("has no cases"));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_cases() {
    let loose = r#"{"id": "b", "prompt": "Hi", "expected_contains": "Hello", "setup_files": null,
        "category": "Sums", "tags": ["x"]}"#;
    let text = format!("\u{feff}{GOOD}\r\n\r\n  {}", loose.replace('\n', ""));
    let dataset = Bench::new().open(&text).unwrap();
    assert_eq!(dataset.cases()[0].expected_contains, dataset.cases()[1].expected_contains);
    let chosen = dataset.only(" sums ").unwrap();
    assert_eq!((chosen.cases().len(), &*chosen.cases()[0].id), (1, "b"));
    assert!(chosen.only("b,nothing").is_err());
}

#[test]
fn a_number_must_be_the_whole_number() {
    for answer in ["60", "It is 60.", "£60.00", "共60元", "160, or rather 60", "5,60"] {
        assert!(mentions(answer, "60"), "{answer}");
    }
    for answer in ["160", "600", "60.5", "60.05", "1.60", "60,000", ""] {
        assert!(!mentions(answer, "60"), "{answer}");
    }
    assert!(mentions("1,250.00", "1250") && mentions("1250", "1,250") && !mentions("1,250", "250"));
    assert!(mentions("9.50", "9.5") && !mentions("9.55", "9.5") && !mentions("9.501", "9.5"));
    assert!(mentions("SENCHA", "Sencha") && !mentions("FT-1020", "FT-102"));
}

#[test]
fn a_row_quoted_from_a_csv_file_is_not_one_long_number() {
    assert!(mentions("FT-101,120", "FT-101") && mentions("FT-101,120", "120"));
    assert!(mentions("2025,120", "120") && !mentions("2025,120", "2025120"));
    assert!(mentions("USD1,250", "1250") && mentions("-1,250,000", "-1250000"));
}

#[test]
fn a_number_with_the_wrong_sign_is_another_number() {
    assert!(!mentions("It is -60.", "60") && !mentions("结果是−60", "60"));
    assert!(mentions("- 60", "60") && mentions("50-60", "60") && mentions("FT-60", "60"));
}
