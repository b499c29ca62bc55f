//! Finds the checkout while the program runs.
//!
//! A path that is compiled in would be wrong in a copy of the checkout. Cargo does not rebuild a
//! copy, so its programs would go on using the files of the original.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

static ROOT: LazyLock<PathBuf> = LazyLock::new(|| {
    // Cargo names the package's folder. The other two serve a program that Cargo did not start.
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let starts = [package, env::current_dir().ok(), env::current_exe().ok()];

    let mut folders = starts.iter().flatten().flat_map(|start| start.ancestors());
    let root = folders.find(|folder| folder.join("lessons/runner/Cargo.toml").is_file());
    root.expect("run this inside a checkout of miniagent").to_path_buf()
});

/// The top of the checkout.
pub fn root() -> &'static Path {
    &ROOT
}
