//! Reads the model's numbers from its `.safetensors` files.
//!
//! Such a file holds the length of a header, a JSON header, and then the numbers.
//! We read one matrix at a time, so the whole file is never in memory.

use crate::{Result, about, read_json};
use safetensors::tensor::{Dtype, Metadata};
use serde::Deserialize;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// A larger model is split into several files, and this file lists them.
pub const INDEX: &str = "model.safetensors.index.json";

/// The names of the files that hold the weights.
pub fn file_names(folder: &Path) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: HashMap<String, String>,
    }

    let path = folder.join(INDEX);
    if !path.exists() {
        return Ok(vec!["model.safetensors".to_string()]);
    }
    let index: Index = read_json(&path)?;
    let names: BTreeSet<String> = index.weight_map.into_values().collect();

    // The list comes from the network, and must not lead out of the folder.
    match names.iter().find(|name| Path::new(name).file_name() != Some(name.as_ref())) {
        Some(name) => Err(about(&path, format!("{name:?} is not a plain file name"))),
        None => Ok(names.into_iter().collect()),
    }
}

pub(super) struct Weights(Vec<Part>);

struct Part {
    path: PathBuf,
    header: Metadata,
    /// Where the header ends and the numbers begin.
    data_start: u64,
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Weights> {
        let mut parts = Vec::new();
        for name in file_names(folder)? {
            let path = folder.join(name);
            let damaged = |error| about(&path, format!("the file is damaged ({error})"));
            parts.push(Part::open(&path).map_err(damaged)?);
        }
        Ok(Weights(parts))
    }

    /// The bytes of one named array, which must have this shape. See [`number`].
    pub fn bytes(&self, name: &str, shape: &[usize]) -> Result<Vec<u8>> {
        for part in &self.0 {
            let Some(info) = part.header.info(name) else { continue };
            if info.dtype != Dtype::BF16 || info.shape != shape {
                let found = format!("{:?} {:?}", info.dtype, info.shape);
                return Err(about(&part.path, format!("{name} is {found}, not BF16 {shape:?}")));
            }

            let (start, end) = info.data_offsets;
            let mut file = File::open(&part.path)?;
            let mut bytes = vec![0; end - start];
            file.seek(SeekFrom::Start(part.data_start + start as u64))?;
            file.read_exact(&mut bytes)?;
            return Ok(bytes);
        }
        Err(format!("the model's weights lack {name}").into())
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        Ok(numbers(&self.bytes(name, &[length])?))
    }
}

impl Part {
    fn open(path: &Path) -> Result<Part> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);

        let header = std::io::BufReader::new((&file).take(length));
        let header: Metadata = serde_json::from_reader(header)?;
        let data_start = length.saturating_add(8);
        if file.metadata()?.len().checked_sub(data_start) != Some(header.data_len() as u64) {
            return Err("its size differs from what its header says".into());
        }
        Ok(Part { path: path.to_path_buf(), header, data_start })
    }
}

/// A weight is stored as a BF16, which is the upper two bytes of an `f32`.
#[inline(always)]
pub(super) fn number(bytes: [u8; 2]) -> f32 {
    f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)
}

pub(super) fn numbers(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}
