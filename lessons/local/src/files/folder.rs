//! A folder that holds a model.

use super::checksum::Checksum;
use crate::network::weights;
use crate::{Result, about, read_json};
use std::fs;
use std::io::Write;
use std::path::Path;

/// Our own list of what each file must contain. A folder from another program does not have one.
const CHECKSUMS: &str = "checksums.json";

/// The files that the model needs.
pub(super) fn names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::from(["config.json", "chat_template.jinja", "tokenizer.json"]);
    if folder.join(weights::INDEX).exists() {
        names.push(weights::INDEX);
    }
    Ok(names.into_iter().map(String::from).chain(weights::file_names(folder)?).collect())
}

/// The first of those files that is not there.
pub(super) fn missing(folder: &Path) -> Result<Option<String>> {
    Ok(names(folder)?.into_iter().find(|name| !folder.join(name).is_file()))
}

/// A damaged weight gives no error when it is used, only worse answers. So every start checks.
pub fn verify(folder: &Path) -> Result<()> {
    if let Some(name) = missing(folder)? {
        return Err(format!("{} holds no model: it lacks {name}", folder.display()).into());
    }
    if !folder.join(CHECKSUMS).exists() {
        return Ok(());
    }
    for checksum in read_json::<Vec<Checksum>>(&folder.join(CHECKSUMS))? {
        let path = folder.join(&checksum.name);
        if !checksum.matches(&path).map_err(|error| about(&path, error))? {
            return Err(about(&path, "the file is damaged. Delete it, and get it again"));
        }
    }
    Ok(())
}

/// Copies the model into a folder of plain files. The cache can hold links, which do not travel.
pub fn save(folder: &Path, copy: &Path) -> Result<()> {
    let mut checksums = Vec::new();
    for name in names(folder)? {
        let checksum = Checksum::of(folder, &name)?;
        let path = copy.join(&name);
        if path.exists() && !checksum.matches(&path).map_err(|error| about(&path, error))? {
            return Err(about(&path, "a different file is already there. Choose a new folder"));
        }
        checksums.push(checksum);
    }

    fs::create_dir_all(copy).map_err(|error| about(copy, error))?;
    write_checksums(copy, &checksums)?;
    for Checksum { name, .. } in &checksums {
        let path = copy.join(name);
        if !path.exists() {
            let mut source = fs::File::open(folder.join(name))?;
            write_whole(&path, &mut source).map_err(|error| about(&path, error))?;
        }
    }
    verify(copy)
}

pub(super) fn write_checksums(folder: &Path, checksums: &[Checksum]) -> Result<()> {
    let (path, json) = (folder.join(CHECKSUMS), serde_json::to_vec_pretty(checksums)?);
    write_whole(&path, &mut json.as_slice()).map_err(|error| about(&path, error))
}

/// The file appears only when all of it is written.
pub(super) fn write_whole(path: &Path, content: &mut impl std::io::Read) -> Result<()> {
    // A plain `File` gets the usual permissions, so that other people can read the copy.
    let create = |path: &Path| fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(path.with_file_name(""), create)?;
    std::io::copy(content, &mut draft)?;
    draft.flush()?;
    draft.persist(path)?;
    Ok(())
}
