//! In `samples/`, orders.xlsx, terms.docx, prices.pdf and statement.pdf were saved by LibreOffice,
//! and from-browser.pdf by Chromium. Scripts made the others, and the tests build more.

mod bad_files;
mod docx;
mod pdf;
mod pdf_layout;
mod xlsx;

use lesson_documents::{Place, add_tools, read};
use lesson_kit::{TempDir, tempdir};
use miniagent::{Jail, Registry, ToolCall, Value, executor::run_call, json};
use std::{fs, io::Write, path::Path, path::PathBuf};

/// A workspace that holds the samples, and the three tools on it.
struct Desk {
    folder: TempDir,
    tools: Registry,
}

impl Desk {
    fn new() -> Desk {
        Desk::with_cap(None)
    }

    fn with_cap(cap: Option<usize>) -> Desk {
        let folder = tempdir().unwrap();
        for sample in fs::read_dir(lesson_kit::root().join("lessons/17-documents/samples")).unwrap()
        {
            let sample = sample.unwrap();
            fs::copy(sample.path(), folder.path().join(sample.file_name())).unwrap();
        }
        let mut tools = Registry::default();
        tools.output_cap = cap;
        add_tools(&mut tools, &Jail::new(folder.path()).unwrap());
        Desk { folder, tools }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// What the model would see.
    fn call(&self, tool: &str, args: Value) -> String {
        run_call(&self.tools, &ToolCall::new(tool, args)).text
    }

    /// With the tool that the name's extension calls for.
    fn read(&self, name: &str) -> String {
        self.call(&format!("read_{}", name.rsplit('.').next().unwrap()), json!({"path": name}))
    }

    /// Does as each result's note says until there is no more, and returns them without the notes.
    fn read_to_the_end(&self, tool: &str, first: Value) -> Vec<String> {
        let (mut results, mut args) = (Vec::new(), first.clone());
        loop {
            let result = self.call(tool, args);
            assert!(!result.contains("[cut:") && results.len() < 100, "{result}");
            let Some((text, note)) = result.split_once("[There is more. Call again with ") else {
                results.push(result);
                return results;
            };
            results.push(text.to_string());
            args = first.clone();
            for pair in note.trim_end_matches(']').split(", ") {
                let (name, value) = pair.split_once('=').unwrap();
                args[name] = value.parse().unwrap();
            }
        }
    }

    fn zip(&self, name: &str, parts: &[(&str, &str)]) {
        let mut archive = zip::ZipWriter::new(fs::File::create(self.path(name)).unwrap());
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        for (name, text) in parts {
            archive.start_file(*name, stored).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap();
    }
}

/// All the text of a file, as a program gets it.
fn text_of(path: &Path) -> miniagent::Result<String> {
    let texts: Vec<String> = read(path)?.pieces.into_iter().map(|piece| piece.text).collect();
    Ok(texts.join("\n"))
}

#[track_caller]
fn assert_error(result: &str, cause: &str) {
    assert!(result.starts_with("Error: ") && result.contains(cause), "no {cause:?} in: {result}");
}

#[test]
fn every_tool_only_reads_and_stays_in_the_jail() {
    let desk = Desk::new();
    for tool in ["read_document", "read_pdf", "read_docx", "read_xlsx"] {
        assert!(desk.tools.find(tool).unwrap().only_reads(&json!({})));
        assert_error(&desk.call(tool, json!({"path": "../prices.pdf"})), "..");
        assert_error(&desk.call(tool, json!({})), "`path`");
    }
}

#[test]
fn a_document_in_a_folder_of_secrets_stays_closed() {
    let desk = Desk::new();
    fs::create_dir(desk.path("Secrets")).unwrap();
    fs::copy(desk.path("prices.pdf"), desk.path("Secrets/a.pdf")).unwrap();
    assert_error(&desk.read("Secrets/a.pdf"), "closed");
}

#[test]
fn utf16_text_is_read_and_other_encodings_are_refused_with_the_remedy() {
    let desk = Desk::new();
    let utf16: Vec<u8> = "\u{feff}茶,3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(desk.path("a.csv"), utf16).unwrap();
    assert_eq!(text_of(&desk.path("a.csv")).unwrap(), "茶,3");

    // Windows-1252, GBK, and UTF-16 with no byte order mark.
    let files = [
        (&b"caf\xE9,3"[..], "CSV UTF-8"),
        (b"\xB2\xE8,3", "CSV UTF-8"),
        (b"t\0e\0a\0", "UTF-16 that must be saved as UTF-8"),
    ];
    for (bytes, remedy) in files {
        fs::write(desk.path("a.csv"), bytes).unwrap();
        assert!(text_of(&desk.path("a.csv")).unwrap_err().to_string().contains(remedy));
    }
}

#[test]
fn a_whole_file_comes_with_the_place_of_each_piece() {
    let desk = Desk::new();
    fs::write(desk.path("notes.txt"), "\u{feff}one\r\n\r\n茶\r\n").unwrap();
    fs::rename(desk.path("prices.pdf"), desk.path("PRICES.PDF")).unwrap();
    let place_of = |name: &str, text: &str| {
        let pieces = read(&desk.path(name)).unwrap().pieces;
        pieces.into_iter().find(|piece| piece.text.contains(text)).unwrap().place
    };
    assert_eq!(place_of("notes.txt", "茶"), Place::Line(3));
    assert_eq!(place_of("PRICES.PDF", "龙井"), Place::Page(2));
    assert_eq!(place_of("terms.docx", "杭州"), Place::Paragraph(5));
    assert_eq!(place_of("orders.xlsx", "龙井"), Place::Row { sheet: "Orders".into(), row: 5 });
    assert_eq!(text_of(&desk.path("notes.txt")).unwrap(), "one\n\n茶");
    assert_eq!(place_of("orders.xlsx", "before"), Place::Row { sheet: "Old".into(), row: 1 });
}
