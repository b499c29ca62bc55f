use crate::{assert_has, awkward, call, tools_of};
use lesson_mcp::{Server, ServerSettings};
use lesson_streaming::StopFlag;
use miniagent::{Registry, Result, ToolCall, json};
use std::time::Duration;

fn start(settings: ServerSettings) -> Result<Server> {
    Server::start(settings, &StopFlag::default())
}

fn failure(settings: ServerSettings) -> String {
    start(settings).err().expect("it should not start").to_string()
}

#[test]
fn a_current_server_gets_no_handshake_and_every_page_of_its_list_is_read() {
    let tools = tools_of(awkward("current"));
    assert_eq!(tools.by_name.len(), 12);
    assert!(!call(&tools, "heard", json!({})).contains("initialize"));
}

#[test]
fn an_older_server_gets_the_handshake_whether_it_refuses_ignores_or_dies_of_the_probe() {
    for mode in ["old", "old-silent", "old-fragile"] {
        let mut settings = awkward(mode);
        if mode == "old-silent" {
            settings.probe_timeout = Duration::from_millis(100);
        }
        let server = start(settings).unwrap();
        assert_eq!(server.revision(), "2025-11-25", "{mode}");
        assert_eq!(server.list_tools().unwrap().len(), 12, "{mode}");
    }
    assert_eq!(start(awkward("old=2024-11-05")).unwrap().revision(), "2024-11-05");
}

#[test]
fn a_current_server_that_misses_the_probe_is_asked_again() {
    let mut settings = awkward("slow");
    settings.probe_timeout = Duration::from_millis(100);
    assert_eq!(start(settings).unwrap().revision(), "2026-07-28");
}

#[test]
fn a_server_with_no_revision_in_common_is_refused_by_name() {
    assert_has(&failure(awkward("future")), "2099-01-01");
    assert_has(&failure(awkward("old=2020-01-01")), "2020-01-01");
}

#[test]
fn a_server_that_cannot_start_is_explained() {
    assert_has(&failure(awkward("broken")), "out of tea");
    assert_has(&failure(ServerSettings::new("t", "no-such-program -y", &[])), "go in `args`");
    let mut mute = awkward("mute");
    (mute.probe_timeout, mute.timeout) = (Duration::ZERO, Duration::from_millis(100));
    assert_has(&failure(mute), "no answer in 100ms");
    let mut lost = awkward("current");
    lost.cwd = Some("no-such-folder".into());
    assert_has(&failure(lost), "`cwd`");
}

#[test]
fn a_list_that_never_ends_is_an_error_and_a_server_without_tools_is_not_asked() {
    let endless = start(awkward("endless")).unwrap().list_tools();
    assert_has(&endless.unwrap_err().to_string(), "1000 pages");
    let warnings = start(awkward("toolless")).unwrap().add_tools(&mut Registry::default());
    assert_eq!(warnings.unwrap(), ["MCP server t offers no tools"]);
}

#[test]
fn names_become_legal_and_distinct_and_still_call_the_right_tool() {
    let mut tools = Registry::default();
    let warnings = start(awkward("names")).unwrap().add_tools(&mut tools).unwrap();
    assert_eq!((tools.by_name.len(), warnings.len()), (5, 2));
    assert_has(&warnings[0], "listy");
    assert_eq!(call(&tools, "a_b", json!({})), "called a.b");
    assert_eq!(call(&tools, "a_b_2", json!({})), "called a/b");
    assert_eq!(call(&tools, "__", json!({})), "called 库存");
    assert_has(&call(&tools, &"x".repeat(58), json!({})), "x1");
    assert_has(&call(&tools, &("x".repeat(56) + "_2"), json!({})), "x2");
    assert_eq!(tools.specs()[0]["parameters"], json!({"type": "object", "properties": {}}));
}

#[test]
fn only_a_trusted_server_is_believed_that_a_tool_only_reads() {
    for trusted in [false, true] {
        let mut settings = awkward("current");
        settings.trusted = trusted;
        let tools = tools_of(settings);
        assert_eq!(tools.only_reads(&ToolCall::new("mcp_t_echo", json!({}))), trusted);
        assert!(!tools.only_reads(&ToolCall::new("mcp_t_die", json!({}))));
    }
}
