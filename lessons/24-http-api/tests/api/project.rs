//! `--workspace DIR`: sessions that work in the user's own folder.

use crate::client::Api;
use lesson_http_api::{ModelSource, Options, Server};
use lesson_kit::{offline_config, tempdir};
use miniagent::{Value, json};
use std::fs;

#[test]
fn a_session_works_in_the_given_folder_and_leaves_its_files_when_deleted() {
    let project = tempdir().unwrap();
    // On Windows a canonical path starts with `\\?\`, which is not shown.
    let folder = project.path().canonicalize().unwrap().display().to_string();
    let folder = std::path::PathBuf::from(folder.trim_start_matches(r"\\?\"));
    fs::write(folder.join("hours.txt"), "9 to 5").unwrap();
    let api = Api::start_in(Some(project.path()), ModelSource::StandIn, &[]);
    assert_eq!(api.get("/capabilities")["server"]["workspace"], json!(folder));

    let reply = api.chat("a", "Read hours.txt");
    assert!(reply["content"].to_string().contains("9 to 5"), "{reply}");
    assert_eq!(api.get("/sessions")["sessions"][0]["workspace"], json!(folder));

    assert_eq!(api.call("DELETE /sessions/a", Value::Null)["deleted"], true);
    assert!(folder.join("hours.txt").exists());
}

#[test]
fn the_server_does_not_start_with_a_folder_that_is_missing() {
    let data = tempdir().unwrap();
    let missing = data.path().join("shop");
    let mut options = Options::new(data.path());
    options.port = 0;
    options.workspace = Some(missing.clone());

    let started = Server::bind(&offline_config(data.path()), ModelSource::StandIn, &options);
    let error = started.err().expect("the server started").to_string();
    assert!(error.contains("Give --workspace a folder that exists"), "{error}");
    assert!(!missing.exists());
}
