use crate::{assert_has, awkward_program, call};
use lesson_kit::{TempDir, tempdir};
use lesson_mcp::{ServerSettings, add_tools, read_settings};
use miniagent::{Config, Registry, Result, Value, json};

fn config_for(file: &str) -> (Config, TempDir) {
    let (folder, mut config) = (tempdir().unwrap(), Config::default());
    std::fs::write(folder.path().join("mcp.json"), file).unwrap();
    config.set("MCP_CONFIG", &folder.path().join("mcp.json").to_string_lossy());
    config.set("FILE_BASE_DIR", &folder.path().join("workspace").to_string_lossy());
    config.set("SHOP_KEY", "${not again}");
    (config, folder)
}

fn read(file: &str) -> Result<(Vec<ServerSettings>, Vec<String>)> {
    read_settings(&config_for(file).0)
}

fn read_one(entry: Value) -> (Vec<ServerSettings>, Vec<String>) {
    read(&json!({"mcpServers": {"shop": entry}}).to_string()).unwrap()
}

#[test]
fn a_file_is_read_as_people_and_other_clients_write_it() {
    for list in ["mcpServers", "MCPServers", "servers"] {
        let entry = r#"{"type": "stdio", "Command": "node", "args": ["a b", 80], "cwd": "",
            "env": {"DEBUG": true}, "autoApprove": [], "disabled": "false"}"#;
        let (servers, warnings) =
            read(&format!("\u{feff}{{\r\n\"{list}\": {{\"shop\": {entry}}}}}\r\n")).unwrap();
        assert!(warnings.is_empty(), "{warnings:?}");
        let shop = &servers[0];
        assert_eq!((shop.name.as_str(), shop.command.as_str()), ("shop", "node"));
        assert_eq!(shop.args, ["a b", "80"]);
        assert_eq!(shop.env["DEBUG"], "true");
        assert!(!shop.trusted && shop.cwd.is_none());
    }
}

#[test]
fn settings_are_filled_in_once() {
    let args = ["--key=${SHOP_KEY}", "${env:shop_key}", "${PORT:-80}/$HOME/${"];
    let (servers, _) = read_one(json!({"command": "node", "args": args}));
    assert_eq!(servers[0].args, ["--key=${not again}", "${not again}", "80/$HOME/${"]);
}

#[test]
fn the_workspace_folder_and_a_header_are_filled_in() {
    let files = json!({"command": "node", "args": ["${workspaceFolder}"]});
    let shop = json!({"type": "http", "url": "https://tea.test/mcp", "env": {"A": "${UNUSED}"},
        "headers": {"Authorization": "Bearer ${SHOP_KEY}"}});
    let (config, _folder) = config_for(&json!({"servers": {"a": files, "b": shop}}).to_string());

    let (servers, _) = read_settings(&config).unwrap();
    assert_eq!(servers[0].args, [config.jail().unwrap().root.display().to_string()]);
    assert_eq!(servers[1].url.as_deref(), Some("https://tea.test/mcp"));
    assert_eq!(servers[1].headers["Authorization"], "Bearer ${not again}");
}

#[test]
fn a_bad_entry_is_left_out_with_its_reason_and_a_disabled_one_in_silence() {
    for (entry, reason) in [
        (json!({}), "a `command` or a `url`"),
        (json!({"url": "tea.test/mcp"}), "starts with http"),
        (json!({"url": "https://tea.test/sse", "type": "sse"}), "/mcp address"),
        (json!({"url": "https://tea.test", "headers": {"Key": "a\r\nb: c"}}), "HTTP forbids"),
        (json!({"command": ["node"]}), "`command` must hold text"),
        (json!({"command": "node", "args": "a b"}), "`args` must be a list"),
        (json!({"command": "node", "env": ["A=1"]}), "`env`"),
        (json!({"command": "node", "env": {"A": "${UNSET}"}}), "${UNSET}, which is not set"),
        (json!({"command": "node", "disabled": "soon"}), "true or false"),
    ] {
        let (servers, warnings) = read_one(entry);
        assert!(servers.is_empty());
        assert_has(&warnings[0], reason);
    }
    let (servers, warnings) = read_one(json!({"command": "node", "disabled": true}));
    assert!(servers.is_empty() && warnings.is_empty());
}

#[test]
fn a_file_that_is_not_a_list_of_servers_is_an_error_that_says_where() {
    let error = |file| read(file).err().unwrap().to_string();
    assert_has(&error("{\"mcpServers\": {},\n}"), "trailing comma at line 2");
    assert_has(&error(r#"{"shop": {"command": "node"}}"#), "it needs {\"mcpServers\"");
}

#[test]
fn without_the_setting_nothing_is_started() {
    let mut tools = Registry::default();
    assert!(add_tools(&mut tools, &Config::default(), &Default::default()).unwrap().is_empty());
    assert!(tools.by_name.is_empty());
}

#[test]
fn a_file_that_the_model_could_edit_is_refused() {
    let (mut config, folder) = config_for("");
    config.set("FILE_BASE_DIR", &folder.path().to_string_lossy());
    std::fs::create_dir(folder.path().join(".vscode")).unwrap();
    let mut read = |name: &str| {
        std::fs::write(folder.path().join(name), r#"{"mcpServers": {}}"#).unwrap();
        config.set("MCP_CONFIG", &folder.path().join(name).to_string_lossy());
        read_settings(&config)
    };

    for name in ["servers.json", ".vscode/servers.json"] {
        assert_has(&read(name).err().unwrap().to_string(), "the model can edit");
    }
    for name in ["mcp.json", ".mcp.json", ".vscode/mcp.json"] {
        assert!(read(name).is_ok(), "{name}");
    }
}

#[test]
fn one_broken_server_does_not_cost_the_others() {
    let server = |mode| json!({"command": awkward_program(), "args": [mode]});
    let file = json!({"mcpServers": {"bad": server("broken"), "t": server("current")}});
    let ((config, _folder), mut tools) = (config_for(&file.to_string()), Registry::default());
    let warnings = add_tools(&mut tools, &config, &Default::default()).unwrap();
    assert_eq!(warnings.len(), 1);
    assert_has(&warnings[0], "MCP server bad is left out");
    assert_eq!(call(&tools, "echo", json!({})), "{}");
}
