use super::join_calls;
use miniagent::{Value, json};

fn first(index: u32, id: &str, name: &str, piece: &str) -> Value {
    json!({"index": index, "id": id, "function": {"name": name, "arguments": piece}})
}

fn more(index: u32, piece: &str) -> Value {
    json!({"index": index, "function": {"arguments": piece}})
}

/// Each wanted call is written as `id name(arguments)`.
fn expect(fragments: &[Value], wanted: &[&str], why: &str) {
    let calls = join_calls(fragments);
    let got: Vec<String> =
        calls.iter().map(|one| format!("{} {}", one.id, one.summary())).collect();
    assert!(got == wanted, "{why}.\nWanted: {}\nGot:    {}", wanted.join(", "), got.join(", "));
}

#[test]
fn a_call_that_comes_whole_keeps_its_id_name_and_arguments() {
    let fragments = [first(0, "a", "stock", r#"{"tea":"sencha"}"#)];
    expect(&fragments, &[r#"a stock({"tea":"sencha"})"#], "Ollama sends a call in one fragment");
}

#[test]
fn pieces_are_joined_exactly_as_they_came() {
    let fragments = [first(0, "a", "stock", r#"{"tea":"earl"#), more(0, " "), more(0, r#"grey"}"#)];
    let why = "add each piece to the end of the arguments, spaces included";
    expect(&fragments, &[r#"a stock({"tea":"earl grey"})"#], why);
}

#[test]
fn the_index_says_which_call_a_piece_belongs_to() {
    let fragments = [
        first(0, "a", "stock", r#"{"tea":"#),
        first(1, "b", "stock", r#"{"tea":"#),
        more(0, r#""sencha"}"#),
        more(1, r#""oolong"}"#),
    ];
    let wanted = [r#"a stock({"tea":"sencha"})"#, r#"b stock({"tea":"oolong"})"#];
    expect(&fragments, &wanted, "a piece belongs to its `index`, and not to the latest call");
}

#[test]
fn a_first_fragment_may_have_no_arguments_yet() {
    let name_only = json!({"index": 0, "id": "a", "function": {"name": "clock"}});
    expect(&[name_only, more(0, "{}")], &["a clock({})"], "a missing piece adds nothing");
}

#[test]
fn a_reply_with_no_fragments_has_no_calls() {
    expect(&[], &[], "this reply was only text");
}
