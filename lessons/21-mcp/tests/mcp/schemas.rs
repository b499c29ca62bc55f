use crate::{call, tools_of};
use lesson_kit::{Response, Server};
use lesson_mcp::ServerSettings;
use miniagent::{Registry, Value, json};

/// One tool with this `inputSchema`, which answers with the arguments that it got.
fn echo(schema: Value) -> (Registry, Server) {
    let server = Server::start(move |request| {
        let result = json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}},
            "tools": [{"name": "n", "inputSchema": schema}],
            "structuredContent": request.json()["params"]["arguments"]});
        Response::json(200, &json!({"id": request.json()["id"], "result": result}))
    });
    let mut settings = ServerSettings::new("t", "", &[]);
    settings.url = Some(server.url.clone());
    settings.probe_timeout = settings.timeout;
    (tools_of(settings), server)
}

/// The `parameters` that the model gets for a tool with this `inputSchema`.
fn offered(schema: Value) -> Value {
    let specs = echo(schema).0.specs();
    let messages = json!([{"role": "user", "content": "Hello"}]);
    lesson_kit::check_request(&messages, &specs).expect("a strict provider accepts the schema");
    specs[0]["parameters"].clone()
}

#[test]
fn a_good_schema_is_unchanged_even_where_its_data_looks_like_a_bad_one() {
    let schema = json!({"type": "object", "additionalProperties": false, "required": ["items"],
        "properties": {
            "items": {"type": "array", "items": {"type": "string"}},
            "oneOf": {"oneOf": [{"type": "string"}], "default": {"type": "array", "items": true}}}});
    assert_eq!(offered(schema.clone()), schema);
}

#[test]
fn lists_get_items_and_true_becomes_an_empty_schema_at_any_depth() {
    for (property, wanted) in [
        (json!(true), json!({})),
        (json!({"type": "array"}), json!({"type": "array", "items": {}})),
        (json!({"type": ["array", "null"]}), json!({"type": ["array", "null"], "items": {}})),
        (json!({"items": [true]}), json!({"items": {"anyOf": [{}]}})),
        (json!({"anyOf": [{"items": true}]}), json!({"anyOf": [{"items": {}}]})),
        (json!({"properties": {"a": true, "b": false}}), json!({"properties": {"a": {}}})),
        (json!({"type": "string", "required": true}), json!({"type": "string"})),
    ] {
        let got = offered(json!({"properties": {"p": property}, "$defs": {"d": property}}));
        assert_eq!([&got["properties"]["p"], &got["$defs"]["d"]], [&wanted, &wanted]);
    }
}

#[test]
fn alternatives_at_the_top_become_one_object_with_all_their_properties() {
    let (text, number) = (json!({"type": "string"}), json!({"type": "number"}));
    let by_name = json!({"properties": {"name": text, "key": text}, "required": ["name"]});
    let got = offered(json!({
        "$defs": {"by_name": by_name},
        "allOf": [{"properties": {"shop": text}, "required": ["shop"]}],
        "oneOf": [{"$ref": "#/$defs/by_name"}, {"properties": {"key": number}}, {"$ref": "#"}]}));

    let properties = json!({"shop": text, "name": text, "key": {"anyOf": [text, number]}});
    let wanted = json!({"type": "object", "$defs": {"by_name": by_name},
        "properties": properties, "required": ["shop"]});
    assert_eq!(got, wanted);
}

#[test]
fn an_argument_gets_the_type_that_its_schema_asks_for_and_a_right_one_is_unchanged() {
    let of = |kind: &str| json!({"type": kind});
    let either = |a, b| json!({"anyOf": [of(a), of(b)]});
    let tins = json!({"type": "array", "items": {"$ref": "#/$defs/tin"}});
    for (property, given, wanted) in [
        (of("integer"), json!("3"), json!(3)),
        (of("number"), json!("-2.5"), json!(-2.5)),
        (of("boolean"), json!("true"), json!(true)),
        (of("boolean"), json!("False"), json!(false)),
        (of("string"), json!({"a": 1}), json!(r#"{"a":1}"#)),
        (of("string"), json!(42), json!("42")),
        (either("integer", "null"), json!("3"), json!(3)),
        (tins, json!(r#"[{"grams": "50"}]"#), json!([{"grams": 50}])),
        (of("string"), json!("3"), json!("3")),
        (either("integer", "string"), json!("3"), json!("3")),
        (of("integer"), json!("three"), json!("three")),
        (of("string"), json!(null), json!(null)),
        (json!({}), json!("3"), json!("3")),
    ] {
        let tin = json!({"type": "object", "properties": {"grams": of("integer")}});
        let (tools, _server) = echo(json!({"properties": {"p": property}, "$defs": {"tin": tin}}));
        assert_eq!(call(&tools, "n", json!({"p": given})), json!({"p": wanted}).to_string());
    }
}
