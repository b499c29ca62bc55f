//! Downloads from a mock hub on loopback, which can break in several ways.

use crate::tiny;
use miniagent_local::files::{folder, hub::Hub};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};
use tempfile::TempDir;

const COMMIT: &str = "0123456789012345678901234567890123456789";
const PIECE: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    DropsAfterEachPiece,
    FailsAfterOnePiece,
    IgnoresRanges,
    ChangesAByte,
    Refuses,
}

struct State {
    fault: Fault,
    /// Where each download of weights was asked to start.
    starts: Vec<usize>,
}

struct Mock {
    files: TempDir,
    cache: TempDir,
    url: String,
    state: Arc<Mutex<State>>,
}

impl Mock {
    fn start(files: TempDir, fault: Fault) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/", listener.local_addr().unwrap());
        let state = Arc::new(Mutex::new(State { fault, starts: Vec::new() }));
        let (shared, folder) = (state.clone(), files.path().to_path_buf());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let reply = answer(&stream, &folder, &mut shared.lock().unwrap());
                let _ = (&stream).write_all(&reply);
            }
        });
        Mock { files, cache: tempfile::tempdir().unwrap(), url, state }
    }

    fn fetch(&self) -> Result<PathBuf, String> {
        let hub = Hub::new(&self.url, self.cache.path(), None);
        hub.fetch("shop/tiny").map_err(|error| error.to_string())
    }

    fn assert_fetches(&self) {
        let snapshot = self.fetch().unwrap();
        assert_eq!(snapshot, self.cache.path().join("models--shop--tiny/snapshots").join(COMMIT));
        for file in fs::read_dir(self.files.path()).unwrap().flatten() {
            assert!(
                fs::read(file.path()).unwrap()
                    == fs::read(snapshot.join(file.file_name())).unwrap()
            );
        }
        folder::verify(&snapshot).unwrap();
    }

    fn change_to(&self, fault: Fault) {
        self.state.lock().unwrap().fault = fault;
    }

    fn starts(&self) -> Vec<usize> {
        self.state.lock().unwrap().starts.clone()
    }
}

/// As on the real hub, each file is behind a redirect, and weights have their own headers.
fn answer(stream: &TcpStream, folder: &Path, state: &mut State) -> Vec<u8> {
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = lines[0].split(' ').nth(1).unwrap();
    let name = path.rsplit('/').next().unwrap();
    let head = |status, length, more: &str| {
        format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{more}\r\n"
        )
        .into_bytes()
    };

    let Ok(mut content) = fs::read(folder.join(name)) else { return head(404, 0, "") };
    let (size, is_weights) = (content.len(), name.ends_with(".safetensors"));
    if state.fault == Fault::Refuses {
        return head(403, 0, "");
    }
    if !path.starts_with("/store/") {
        let mut more = format!("Location: /store/{name}\r\nX-Repo-Commit: {COMMIT}\r\n");
        if is_weights {
            let hash = hex(digest(&SHA256, &content));
            more += &format!("X-Linked-Etag: \"{hash}\"\r\nX-Linked-Size: {size}\r\n");
        }
        return head(302, 0, &more);
    }
    if lines[0].starts_with("HEAD") {
        let blob = [format!("blob {size}\0").into_bytes(), content].concat();
        let hash = hex(digest(&SHA1_FOR_LEGACY_USE_ONLY, &blob));
        return head(200, size, &format!("ETag: W/\"{hash}\"\r\n"));
    }

    let range = lines.iter().find_map(|line| line.strip_prefix("range: bytes=")).unwrap();
    let start: usize = range.trim_end_matches('-').parse().unwrap();
    let mut end = size;
    if is_weights {
        state.starts.push(start);
        match state.fault {
            Fault::FailsAfterOnePiece if start > 0 => return head(503, 0, ""),
            Fault::FailsAfterOnePiece | Fault::DropsAfterEachPiece => end = size.min(start + PIECE),
            Fault::IgnoresRanges => return [head(200, size, ""), content].concat(),
            Fault::ChangesAByte => content[size / 2] ^= 1,
            Fault::None | Fault::Refuses => {}
        }
    }
    [&head(206, size - start, ""), &content[start..end]].concat()
}

fn hex(hash: ring::digest::Digest) -> String {
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn a_model_is_downloaded_once_and_then_needs_no_hub() {
    for files in [tiny::model(), tiny::model_in_parts()] {
        let hub = Mock::start(files, Fault::None);
        hub.assert_fetches();
        hub.change_to(Fault::Refuses);
        hub.assert_fetches();
    }
}

#[test]
fn two_programs_at_once_share_one_download() {
    let hub = Mock::start(tiny::model(), Fault::None);
    thread::scope(|threads| {
        threads.spawn(|| hub.assert_fetches());
        hub.assert_fetches();
    });
    assert_eq!(hub.starts(), [0]);
}

#[test]
fn a_dropped_connection_is_continued_by_itself() {
    let hub = Mock::start(tiny::model(), Fault::DropsAfterEachPiece);
    hub.assert_fetches();
    assert_eq!(hub.starts()[..3], [0, PIECE, 2 * PIECE]);
}

#[test]
fn the_next_run_goes_on_from_where_a_download_stopped() {
    for later in [Fault::None, Fault::IgnoresRanges] {
        let hub = Mock::start(tiny::model(), Fault::FailsAfterOnePiece);
        let error = hub.fetch().unwrap_err();
        assert!(error.contains("503") && error.contains("Run the command again"), "{error}");
        hub.change_to(later);
        hub.assert_fetches();
        assert_eq!(hub.starts(), [0, PIECE, PIECE]);
    }
}

#[test]
fn a_file_that_arrives_damaged_is_not_kept() {
    let hub = Mock::start(tiny::model(), Fault::ChangesAByte);
    assert!(hub.fetch().unwrap_err().contains("model.safetensors arrived damaged"));
    hub.change_to(Fault::None);
    hub.assert_fetches();
}

#[test]
fn a_file_that_is_damaged_later_is_named_and_can_be_fetched_again() {
    let hub = Mock::start(tiny::model(), Fault::None);
    let snapshot = hub.fetch().unwrap();
    let path = snapshot.join("model.safetensors");
    let mut content = fs::read(&path).unwrap();
    content[PIECE] ^= 1;
    fs::write(&path, content).unwrap();

    let error = folder::verify(&snapshot).unwrap_err().to_string();
    assert!(error.contains("model.safetensors: the file is damaged"), "{error}");
    fs::remove_file(path).unwrap();
    hub.assert_fetches();
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_named() {
    let hub = Mock::start(tiny::model(), Fault::FailsAfterOnePiece);
    hub.fetch().unwrap_err();

    // Every write to /dev/full fails as on a full disk.
    let hash = hex(digest(&SHA256, &fs::read(hub.files.path().join("model.safetensors")).unwrap()));
    let partial = hub.cache.path().join(format!("models--shop--tiny/blobs/{hash}.incomplete"));
    fs::remove_file(&partial).unwrap();
    std::os::unix::fs::symlink("/dev/full", &partial).unwrap();
    assert!(hub.fetch().unwrap_err().contains("cannot save it: No space left"));
}

#[test]
fn a_model_that_we_cannot_run_is_refused_before_its_weights_are_downloaded() {
    let hub = Mock::start(tiny::model(), Fault::None);
    fs::write(hub.files.path().join("config.json"), r#"{"model_type": "llama"}"#).unwrap();
    assert!(hub.fetch().unwrap_err().contains("only the Granite 4.0 models"));
    assert!(hub.starts().is_empty());
}

#[test]
fn no_name_leads_out_of_the_cache() {
    let hub = Mock::start(tiny::model_in_parts(), Fault::None);
    let index = hub.files.path().join("model.safetensors.index.json");
    fs::write(index, r#"{"weight_map": {"a": "../1.safetensors"}}"#).unwrap();
    assert!(hub.fetch().unwrap_err().contains("not a plain file name"));

    let error = Hub::new(&hub.url, hub.cache.path(), None).fetch("../tiny").unwrap_err();
    assert!(error.to_string().contains("not a model's name"));
}

#[test]
fn a_refusal_and_a_missing_model_say_what_to_do() {
    let error = Mock::start(tiny::model(), Fault::Refuses).fetch().unwrap_err();
    assert!(error.contains("the hub refused") && error.contains("HF_ENDPOINT"), "{error}");

    let error = Mock::start(tempfile::tempdir().unwrap(), Fault::None).fetch().unwrap_err();
    assert!(error.contains("has no model named shop/tiny"), "{error}");
}
