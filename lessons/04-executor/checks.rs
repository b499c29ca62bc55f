use super::MyExecutor;
use miniagent::executor::OUTPUT_CAP;
use miniagent::tools::calculator::Calculator;
use miniagent::{Executor, Observation, Registry, Result, Tool, ToolCall, Value, json};

/// Returns 30,000 bytes. Each character is three bytes, so a careless cut splits one.
struct Sales;

impl Tool for Sales {
    fn spec(&self) -> Value {
        json!({"name": "sales"})
    }

    fn call(&self, _args: &Value) -> Result<String> {
        Ok("茶".repeat(10_000))
    }
}

/// Runs calls, each written as a name and the text of its arguments.
fn run(written: &[(&str, &str)]) -> Vec<Observation> {
    let mut tools = Registry::default();
    tools.add(Calculator);
    tools.add(Sales);

    let mut calls = Vec::new();
    for (name, arguments) in written {
        let mut call = ToolCall::new(name, json!({}));
        call.function.arguments = arguments.to_string();
        calls.push(call);
    }

    let observations = MyExecutor.run(&tools, &calls);
    let (got, wanted) = (observations.len(), calls.len());
    assert!(got == wanted, "return one observation for each call: {wanted} here, and not {got}");
    observations
}

/// The text of a call that should fail.
fn error_of(name: &str, arguments: &str) -> String {
    let Observation { text, ok, .. } = run(&[(name, arguments)]).remove(0);
    assert!(!ok, "{name}({arguments}) should fail, with an `Err` for `Observation::new`");
    text
}

#[test]
fn a_good_call_reaches_its_tool_with_its_arguments() {
    let observation = &run(&[("calculator", r#"{"expression": "12*4"}"#)])[0];
    let text = &observation.text;
    assert!(observation.ok && text == "48", "12*4 should give 48, and not {text:?}");
}

#[test]
fn an_unknown_tool_is_an_error_that_names_the_real_ones() {
    let text = error_of("multiply", "{}");
    let named = text.contains("calculator") && text.contains("sales");
    assert!(named, "so that the model can try again, list `tools.offered()` in {text:?}");
}

#[test]
fn broken_arguments_are_an_error_that_asks_for_json() {
    let text = error_of("sales", "{12*4}");
    let says_json = text.to_lowercase().contains("json");
    assert!(says_json, "a model cannot act on {text:?}. Tell it to send JSON");
}

#[test]
fn an_argument_that_the_tool_does_not_have_is_an_error() {
    let text = error_of("calculator", r#"{"expression": "10/3", "decimals": 2}"#);
    assert!(text.contains("decimals"), "pass on the error of `check_names`, in place of {text:?}");
}

#[test]
fn an_error_is_one_observation_and_the_next_call_still_runs() {
    let observations = run(&[("calculator", "{}"), ("calculator", r#"{"expression": "1+1"}"#)]);
    let text = &observations[0].text;
    assert!(text.contains("expression"), "pass the tool's own error on, in place of {text:?}");
    assert!(observations[1].text == "2", "run the second call too, and keep the calls' order");
}

#[test]
fn a_long_result_is_cut_and_says_so() {
    let text = &run(&[("sales", "{}")])[0].text;
    let length = text.len();
    assert!(text.starts_with("茶茶茶"), "keep the start of the tool's result");
    assert!(length < OUTPUT_CAP + 200, "{length} bytes is too long. Use `clip(&text, OUTPUT_CAP)`");
    assert!(!text.ends_with('茶'), "tell the model that the text was cut, as `clip` does");
}
