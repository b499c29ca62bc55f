//! Downloads one file. What has arrived is kept, so a broken download goes on from there.

use super::checksum::Checksum;
use crate::{Error, Result, about};
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::Path;
use ureq::{Agent, http::StatusCode};

/// The file gets its real name, `path`, only when it is whole and right.
pub fn download(
    agent: &Agent,
    url: &str,
    file: &Checksum,
    partial: &Path,
    path: &Path,
) -> Result<()> {
    if file.matches(path).unwrap_or(false) {
        return Ok(());
    }
    let draft = File::options().create(true).write(true).truncate(false).open(partial);
    let mut draft = draft.map_err(|error| about(partial, error))?;

    // Try again for as long as each try brings more of the file.
    let mut have = draft.metadata()?.len();
    while have < file.size {
        let result = continue_from(have, agent, url, file, &mut draft);
        let before = std::mem::replace(&mut have, draft.metadata()?.len());
        if have <= before {
            let cause = result.err().unwrap_or("the server sent nothing more".into());
            let (name, done, size) = (&file.name, megabytes(have), megabytes(file.size));
            return Err(format!(
                "the download of {name} stopped at {done} of {size} MB: {cause}\n\
                Run the command again to go on from there. The file is {}",
                partial.display()
            )
            .into());
        }
    }
    drop(draft);

    if !file.matches(partial)? {
        fs::remove_file(partial)?;
        return Err(format!("{url} arrived damaged, and was removed. Run the command again").into());
    }
    fs::rename(partial, path).map_err(|error| about(path, error))
}

fn continue_from(
    start: u64,
    agent: &Agent,
    url: &str,
    file: &Checksum,
    draft: &mut File,
) -> Result<()> {
    let response = agent.get(url).header("Range", format!("bytes={start}-")).call();
    let response = response.map_err(|error| unreachable(url, error))?;
    let mut position = match response.status() {
        StatusCode::PARTIAL_CONTENT => start,
        // Some mirrors always send the whole file.
        StatusCode::OK => 0,
        status => return Err(refused(url, status)),
    };
    draft.seek(SeekFrom::Start(position))?;

    let mut body = response.into_body().into_reader().take(file.size - position);
    let mut buffer = vec![0; 1 << 18];
    loop {
        let count = body.read(&mut buffer)?;
        if count == 0 {
            return Ok(());
        }
        draft.write_all(&buffer[..count]).map_err(|error| format!("cannot save it: {error}"))?;
        show_progress(file, position, position + count as u64);
        position += count as u64;
    }
}

/// A terminal gets one line that changes. A log gets a line for every 100 MB.
fn show_progress(file: &Checksum, before: u64, now: u64) {
    let (done, size) = (megabytes(now), megabytes(file.size));
    let on_terminal = io::stderr().is_terminal();
    let step = if on_terminal { 1 } else { 100 };
    let is_whole = now == file.size;
    if size > 0 && (is_whole || done / step > megabytes(before) / step) {
        let ending = if on_terminal && !is_whole { '\r' } else { '\n' };
        eprint!("[Download] {}: {done} of {size} MB{ending}", file.name);
    }
}

pub fn megabytes(bytes: u64) -> u64 {
    bytes.saturating_add(500_000) / 1_000_000
}

const OTHER_WAYS: &str = "To use a mirror, set HF_ENDPOINT. To use a proxy, set HTTPS_PROXY";

pub fn unreachable(url: &str, error: ureq::Error) -> Error {
    format!("cannot reach {url} ({error}). Check the network. {OTHER_WAYS}").into()
}

pub fn refused(url: &str, status: StatusCode) -> Error {
    format!("the hub refused {url} ({status}). {OTHER_WAYS}").into()
}
