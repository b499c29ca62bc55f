use crate::{Desk, assert_error, text_of};
use lesson_documents::guarded;
use miniagent::json;
use std::{fs, sync::mpsc, time::Duration};

const SAMPLES: [&str; 3] = ["prices.pdf", "terms.docx", "orders.xlsx"];

#[test]
fn a_scan_and_a_password_each_get_their_own_error() {
    let desk = Desk::new();
    fs::copy(desk.path("locked.xlsx"), desk.path("locked.docx")).unwrap();
    for (name, cause) in [
        ("receipt.pdf", "scanned"),
        ("locked.pdf", "encrypted"),
        ("locked.xlsx", "encrypted"),
        ("locked.docx", "encrypted"),
    ] {
        assert_error(&desk.read(name), cause);
        assert!(text_of(&desk.path(name)).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn half_a_file_is_damaged() {
    let desk = Desk::new();
    for name in SAMPLES {
        let bytes = fs::read(desk.path(name)).unwrap();
        fs::write(desk.path(name), &bytes[..bytes.len() / 2]).unwrap();
        assert_error(&desk.read(name), "damaged");
    }
}

#[test]
fn a_changed_digit_fails_the_checksum() {
    let desk = Desk::new();
    desk.zip("a.docx", &[("word/document.xml", "<p><t>30 days</t></p>")]);
    let mut bytes = fs::read(desk.path("a.docx")).unwrap();
    let place = bytes.windows(7).position(|window| window == b"30 days").unwrap();
    bytes[place] = b'9';
    fs::write(desk.path("a.docx"), bytes).unwrap();
    assert_error(&desk.read("a.docx"), "damaged");
}

#[test]
fn a_missing_empty_or_huge_file_and_a_folder_are_told_apart() {
    let desk = Desk::new();
    for name in SAMPLES {
        let file = fs::File::create(desk.path(name)).unwrap();
        assert_error(&desk.read(name), "empty");
        file.set_len(100_000_001).unwrap();
        assert_error(&desk.read(name), "too large");
        drop(file);
        fs::remove_file(desk.path(name)).unwrap();
        assert_error(&desk.read(name), "no such file");
        fs::create_dir(desk.path(name)).unwrap();
        assert_error(&desk.read(name), "folder");
    }
}

#[test]
fn an_archive_that_unpacks_to_too_much_is_refused_unread() {
    let desk = Desk::new();
    desk.zip("a.docx", &[("word/document.xml", "<p><t>tea</t></p>")]);
    let mut bytes = fs::read(desk.path("a.docx")).unwrap();
    // The unpacked size stands 24 bytes into the file's entry in the archive's directory.
    let size = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + 24;
    bytes[size..size + 4].copy_from_slice(&300_000_000_u32.to_le_bytes());
    fs::write(desk.path("a.docx"), bytes).unwrap();
    assert_error(&desk.read("a.docx"), "too large");
}

#[test]
fn a_file_with_the_wrong_name_is_read_or_its_kind_is_named() {
    let desk = Desk::new();
    fs::write(desk.path("old.xlsx"), [0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1]).unwrap();
    assert_error(&desk.read("old.xlsx"), "old Office format");

    for name in SAMPLES {
        fs::copy(desk.path(name), desk.path("a.xls")).unwrap();
        assert_eq!(desk.call("read_document", json!({"path": "a.xls"})), desk.read(name));
    }
    fs::write(desk.path("text.pdf"), "tea,3").unwrap();
    desk.zip("slides.docx", &[("ppt/a.xml", "")]);
    for name in ["text.pdf", "slides.docx"] {
        assert_error(&desk.read(name), "not a PDF, Word or Excel file");
    }
}

#[test]
fn a_reader_that_panics_gives_an_error() {
    let error = guarded::<()>(Duration::from_secs(60), || panic!("on purpose")).unwrap_err();
    assert!(error.to_string().contains("crashed"), "{error}");
}

#[test]
fn a_reader_that_hangs_is_left_behind_with_an_error() {
    let (_never_sends, receiver) = mpsc::channel::<()>();
    let error = guarded(Duration::from_millis(10), move || Ok(receiver.recv()?)).unwrap_err();
    assert!(error.to_string().contains("timed out"), "{error}");
}
