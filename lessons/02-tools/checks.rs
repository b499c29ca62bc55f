use super::Stock;
use miniagent::{Tool, json};
use std::collections::HashSet;
use unicode_segmentation::UnicodeSegmentation;

fn ask(tea: &str) -> Result<String, String> {
    Stock.call(&json!({"tea": tea})).map_err(|error| error.to_string())
}

#[test]
fn the_description_tells_the_model_when_to_call_it() {
    let spec = Stock.spec();
    let description = spec["description"].as_str().unwrap_or_default().to_lowercase();

    // Each Chinese character counts as a word.
    let words: HashSet<&str> = description.unicode_words().collect();
    let advice = "A model picks a tool by its `description`, and knows nothing else about it";
    assert!(words.len() >= 5, "{advice}.\nWrite a sentence of five words or more");

    let subjects = ["tea", "teas", "tin", "tins", "茶", "罐"];
    let on_subject = subjects.iter().any(|subject| words.contains(subject));
    assert!(on_subject, "{advice}.\nSay that it counts tins of tea");
}

#[test]
fn the_schema_tells_the_model_how_to_call_it() {
    let spec = Stock.spec();
    assert!(spec["name"] == "stock", "keep the name `stock`");

    let schema = &spec["parameters"];
    assert!(schema["type"] == "object", r#"add "parameters", with "type": "object" in it"#);
    let is_text = schema["properties"]["tea"]["type"] == "string";
    assert!(is_text, r#"`properties` needs "tea": {{"type": "string"}}"#);
    assert!(schema["required"] == json!(["tea"]), r#"`required` should be ["tea"]"#);
}

#[test]
fn a_tea_on_the_shelf_is_counted() {
    for (tea, wanted) in [("jasmine", "12 tins"), ("oolong", "0 tins"), ("sencha", "7 tins")] {
        let got = ask(tea);
        assert!(got == Ok(wanted.into()), "{tea} should give Ok({wanted:?}), not {got:?}");
    }
}

#[test]
fn capital_letters_make_no_difference() {
    let got = ask("Sencha");
    assert!(got == Ok("7 tins".into()), "a model may write Sencha, and that gave {got:?}");
}

#[test]
fn an_unknown_tea_is_an_error_that_names_the_real_ones() {
    let got = ask("coffee");
    let Err(error) = got else { panic!("coffee should give an Err, not {got:?}") };
    for tea in ["jasmine", "oolong", "sencha"] {
        assert!(error.contains(tea), "so that the model can try again, name {tea} in {error:?}");
    }
}

#[test]
fn a_missing_argument_is_an_error_that_names_it() {
    let got = Stock.call(&json!({})).map_err(|error| error.to_string());
    let named = got.as_ref().is_err_and(|error| error.contains("tea"));
    assert!(named, "a call with no `tea` gave {got:?}. `text_arg(args, \"tea\")?` handles that");
}

#[test]
fn the_tool_says_that_it_only_reads() {
    assert!(Stock.only_reads(&json!({"tea": "sencha"})), "add `only_reads`, returning true");
}
