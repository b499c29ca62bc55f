use crate::tools_of;
use lesson_kit::{Response, Server};
use lesson_mcp::ServerSettings;
use miniagent::{Value, json};

/// The `parameters` that the model gets for a tool with this `inputSchema`.
fn offered(schema: Value) -> Value {
    let server = Server::start(move |request| {
        let result = json!({"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}},
            "tools": [{"name": "n", "inputSchema": schema}]});
        Response::json(200, &json!({"id": request.json()["id"], "result": result}))
    });
    let mut settings = ServerSettings::http("t", &server.url);
    settings.probe_timeout = settings.timeout;

    let specs = tools_of(settings).specs();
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
