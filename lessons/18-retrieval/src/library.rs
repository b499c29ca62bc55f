//! A folder's documents, indexed in memory and updated when a file changes.

use crate::{Embedder, Index, Passage, index::fuse, passage::split};
use lesson_common::walk::{Entry, left_out, walk};
use miniagent::{Jail, Result};
use std::{collections::BTreeMap, time::SystemTime};

/// Prose and tables. For source code, lesson 15's `grep` is the better tool.
const READ: [&str; 10] =
    ["md", "markdown", "txt", "rst", "csv", "tsv", "pdf", "docx", "xlsx", "xlsm"];
/// Documents too, so a user would expect them to be searched, and must be told that they are not.
const NOT_READ: [&str; 11] =
    ["doc", "xls", "ppt", "pptx", "odt", "ods", "odp", "rtf", "epub", "html", "htm"];
/// About twenty thousand full pages. The index takes several times this much memory.
const MAX_TEXT_BYTES: usize = 100_000_000;
/// Every passage is somewhat near in meaning, so only this many of the nearest count as found.
const NEAREST: usize = 50;

pub struct Library {
    jail: Jail,
    /// Every file that was read, in any folder. Reading a PDF is slow, so a file is read again
    /// only when it has changed.
    files: BTreeMap<String, File>,
    /// The documents in the folder that is searched now, sorted.
    names: Vec<String>,
    /// Links, unreadable folders, and what `.gitignore` names.
    skipped: Vec<String>,
    /// Its texts are numbered in the order of `passages()`.
    index: Index,
}

/// A file's size, and when it was last written.
type Stamp = Option<(u64, SystemTime)>;

struct File {
    stamp: Stamp,
    passages: Vec<Passage>,
    /// Why all or part of it could not be read.
    problems: Vec<String>,
}

impl File {
    fn bytes(&self) -> usize {
        self.passages.iter().map(|passage| passage.text.len()).sum()
    }
}

impl Library {
    /// It is empty until the first [`Library::refresh`].
    pub fn new(jail: &Jail) -> Library {
        Library {
            jail: jail.clone(),
            files: BTreeMap::new(),
            names: Vec::new(),
            skipped: Vec::new(),
            index: Index::default(),
        }
    }

    /// Makes the library hold the documents now in `folder` (`"."` is the workspace), and no
    /// others. If nothing has changed, this costs only a look at each file's size and date.
    pub fn refresh(&mut self, folder: &str) -> Result<()> {
        let mut entries = walk(&self.jail, folder)?;
        self.skipped = left_out(&self.jail, &self.jail.resolve(folder)?, &entries);
        entries.retain(is_document);

        let names = entries.iter().map(|entry| entry.name.clone()).collect();
        let old_names = std::mem::replace(&mut self.names, names);
        if self.load(entries)? || self.names != old_names {
            let mut index = Index::default();
            for passage in self.passages() {
                index.add(&passage.with_context());
            }
            self.index = index;
        }
        Ok(())
    }

    /// Reads the entries that are new or have changed. Returns whether there were any.
    fn load(&mut self, entries: Vec<Entry>) -> Result<bool> {
        let mut has_new_text = false;
        let mut bytes = 0;

        for entry in entries {
            let stamp = stamp(&entry);
            if self.files.get(&entry.name).is_none_or(|file| file.stamp != stamp) {
                self.files.insert(entry.name.clone(), read(&entry, stamp));
                has_new_text = true;
            }
            bytes += self.files[&entry.name].bytes();
            if bytes > MAX_TEXT_BYTES {
                *self = Library::new(&self.jail);
                let limit = MAX_TEXT_BYTES / 1_000_000;
                return Err(format!("over {limit} MB of text. Give a smaller `path`").into());
            }
        }

        if self.files.values().map(File::bytes).sum::<usize>() > MAX_TEXT_BYTES {
            self.files.retain(|name, _| self.names.binary_search(name).is_ok());
        }
        Ok(has_new_text)
    }

    /// Every passage that shares a term with `query`, best first.
    pub fn search(&self, query: &str) -> Vec<&Passage> {
        let passages = self.passages();
        self.index.search(query).into_iter().map(|(number, _score)| passages[number]).collect()
    }

    /// The passages that share a term with `query` or are near it in meaning, best first.
    /// It first embeds each passage that `embedder` has not seen.
    pub fn search_with(&self, query: &str, embedder: &Embedder) -> Result<Vec<&Passage>> {
        let passages = self.passages();
        let texts: Vec<String> = passages.iter().map(|passage| passage.with_context()).collect();
        let mut by_meaning = embedder.rank(query, &texts)?;
        by_meaning.truncate(NEAREST);

        let ranking = fuse(&[self.index.search(query), by_meaning]);
        Ok(ranking.into_iter().map(|(number, _score)| passages[number]).collect())
    }

    /// All of them, by file and then in reading order.
    pub fn passages(&self) -> Vec<&Passage> {
        self.names.iter().flat_map(|name| &self.files[name].passages).collect()
    }

    /// What could not be read, and why. The answer might have been in there.
    pub fn problems(&self) -> Vec<String> {
        let unread = self.names.iter().filter(|name| !self.files[*name].problems.is_empty());
        let unread = unread.map(|name| format!("{name}: {}", self.files[name].problems.join("; ")));
        unread.chain(self.skipped.clone()).collect()
    }
}

/// It opens the file, so that one which was locked is tried again once it is free.
fn stamp(entry: &Entry) -> Stamp {
    let about = std::fs::File::open(&entry.path).ok()?.metadata().ok()?;
    Some((about.len(), about.modified().ok()?))
}

fn extension(entry: &Entry) -> String {
    entry.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_document(entry: &Entry) -> bool {
    // While a file is open, Office keeps a marker beside it whose name starts like this.
    let marker = entry.name.rsplit('/').next().is_some_and(|name| name.starts_with("~$"));
    let extension = extension(entry);
    let known = READ.contains(&extension.as_str()) || NOT_READ.contains(&extension.as_str());
    known && !entry.is_dir && !marker
}

/// One bad file must not stop the search of the others, so its error is kept, not returned.
fn read(entry: &Entry, stamp: Stamp) -> File {
    let document = if READ.contains(&extension(entry).as_str()) {
        lesson_documents::read(&entry.path)
    } else {
        Err("this kind of file cannot be read. Ask for it as PDF".into())
    };
    match document {
        Ok(document) => {
            let passages = split(&entry.name, &document.pieces);
            File { stamp, passages, problems: document.gaps }
        }
        Err(error) => File { stamp, passages: Vec::new(), problems: vec![error.to_string()] },
    }
}
