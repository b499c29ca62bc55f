use crate::client::{Api, refusal_of};
use miniagent::{Value, json};
use std::fs;

fn with_files(files: &[(&str, &[u8])]) -> Api {
    let api = Api::stand_in();
    api.call("POST /sessions", json!({"session_id": "a"}));
    for (path, bytes) in files {
        let response = api.send(&format!("PUT /sessions/a/workspace/raw?path={path}"), &[], bytes);
        assert_eq!(response.status(), 200);
    }
    api
}

fn paths(api: &Api, query: &str) -> String {
    let tree = api.get(&format!("/sessions/a/workspace/tree?{query}"));
    let entries = tree["entries"].as_array().unwrap().iter();
    let paths: Vec<&str> = entries.map(|entry| entry["path"].as_str().unwrap()).collect();
    paths.join(" ") + if tree["truncated"] == true { " …" } else { "" }
}

#[test]
fn the_tree_lists_folders_first_and_says_when_it_is_cut() {
    let api = with_files(&[("B.txt", b"b"), ("a.txt", b"a"), ("may/%E8%8C%B6.txt", b"c")]);
    assert_eq!(paths(&api, ""), "may a.txt B.txt");
    assert_eq!(paths(&api, "path=may"), "may/茶.txt");
    assert_eq!(paths(&api, "recursive=true&max_entries=4"), "may a.txt B.txt may/茶.txt");
    assert_eq!(paths(&api, "recursive=true&max_entries=3"), "may a.txt B.txt …");
    assert_eq!(paths(&api, "recursive=True"), paths(&api, "recursive=1"));
    assert_eq!(paths(&api, "recursive=True"), "may a.txt B.txt may/茶.txt");
    assert_eq!(paths(&api, "recursive=False"), "may a.txt B.txt");
}

#[test]
fn a_text_file_comes_in_pages_that_join_up() {
    let api = with_files(&[("a.txt", "\u{feff}one\r\ntwo\r\n茶".as_bytes())]);
    let first = api.get("/sessions/a/workspace/file?path=a.txt&limit=2");
    let second = api.get("/sessions/a/workspace/file?path=a.txt&limit=2&offset=3");
    assert_eq!((&first["content"], &first["truncated"]), (&json!("one\r\ntwo\r\n"), &json!(true)));
    assert_eq!((&second["content"], &second["truncated"]), (&json!("茶"), &json!(false)));
    assert_eq!(first["line_count"], 3);
}

#[test]
fn an_upload_replaces_nothing_unless_told_to_and_no_file_is_served_as_a_page() {
    let picture = vec![0x89; 2 << 20];
    let api = with_files(&[("a.PNG", &picture), ("a.html", b"<p>old")]);
    let route = "PUT /sessions/a/workspace/raw?path=a.html";
    assert_eq!(refusal_of(api.send(route, &[], b"<p>lost")), "409 WORKSPACE_FILE_EXISTS");
    api.send(&format!("{route}&overwrite=true"), &[], b"<p>new");
    for (name, kind, bytes) in
        [("a.PNG", "image/png", &picture[..]), ("a.html", "application/octet-stream", b"<p>new")]
    {
        let mut file = api.send(&format!("GET /sessions/a/workspace/raw?path={name}"), &[], b"");
        assert_eq!(file.headers()["content-type"], kind);
        assert!(file.headers()["content-security-policy"].as_bytes().starts_with(b"sandbox"));
        assert!(file.body_mut().read_to_vec().unwrap() == bytes);
    }
}

#[test]
fn a_path_that_cannot_be_served_says_why() {
    let api = with_files(&[("a.png", b"\x89PNG\0")]);
    let folder = api.data.path().join("workspaces/a");
    fs::write(folder.join(".env"), "KEY=1").unwrap();
    fs::File::create(folder.join("huge")).unwrap().set_len(26 << 20).unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink(api.data.path(), folder.join("out")).unwrap();
    assert_eq!(paths(&api, "recursive=true"), "a.png huge");
    for (query, wanted) in [
        ("file?path=../../sessions.db", "400 WORKSPACE_PATH_INVALID"),
        ("raw?path=.env", "400 WORKSPACE_PATH_INVALID"),
        #[cfg(unix)]
        ("raw?path=out/sessions.db", "400 WORKSPACE_PATH_INVALID"),
        ("file?path=.", "400 WORKSPACE_PATH_INVALID"),
        ("tree?path=a.png", "400 WORKSPACE_PATH_INVALID"),
        ("file?path=b.txt", "404 WORKSPACE_FILE_NOT_FOUND"),
        ("file?path=a.png", "400 WORKSPACE_BINARY_FILE_UNSUPPORTED"),
        ("raw?path=huge", "413 WORKSPACE_FILE_TOO_LARGE"),
    ] {
        let route = format!("GET /sessions/a/workspace/{query}");
        assert_eq!(api.refusal(&route, Value::Null), wanted, "{query}");
    }
    for path in ["../b.txt", "", "a.png/b.txt"] {
        let upload = api.send(&format!("PUT /sessions/a/workspace/raw?path={path}"), &[], b"x");
        assert_eq!(refusal_of(upload), "400 WORKSPACE_PATH_INVALID", "{path}");
    }
}

#[test]
fn numbers_in_names_sort_by_their_value() {
    let api = with_files(&[("f10.txt", b"a"), ("F2.txt", b"a"), ("f1.txt", b"a")]);
    assert_eq!(paths(&api, ""), "f1.txt F2.txt f10.txt");
}

#[test]
fn pages_are_bounded_in_bytes_and_join_up_even_with_no_line_ends() {
    for text in ["茶,4\r\n".repeat(30_000), "茶".repeat(70_000)] {
        let api = with_files(&[("a.txt", format!("\u{feff}{text}").as_bytes())]);
        let mut joined = String::new();
        let mut page = json!({"end": 0});
        while page["end"] != page["size"] {
            page = api.get(&format!("/sessions/a/workspace/page?path=a.txt&start={}", page["end"]));
            let content = page["content"].as_str().unwrap();
            assert!(content.len() <= 64 * 1024 && content.starts_with('茶'));
            joined += content;
        }
        assert!(joined == text);
    }
}

#[test]
fn a_bad_byte_costs_one_character_and_not_the_preview() {
    let long = [b"\xff\xfe", "茶".repeat(30_000).as_bytes()].concat();
    let api = with_files(&[("a.txt", b"caf\xe9\ntea\n"), ("b.txt", b"tea"), ("long.txt", &long)]);
    for route in ["file", "page"] {
        let bad = api.get(&format!("/sessions/a/workspace/{route}?path=a.txt"));
        assert_eq!(
            (&bad["content"], &bad["damaged"]),
            (&json!("caf\u{fffd}\ntea\n"), &json!(true))
        );
        assert_eq!(api.get(&format!("/sessions/a/workspace/{route}?path=b.txt"))["damaged"], false);
    }
    let first = api.get("/sessions/a/workspace/page?path=long.txt");
    assert!(first["content"].as_str().unwrap().ends_with('茶'));
}
