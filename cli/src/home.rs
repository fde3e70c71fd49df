//! Where DSH keeps its files, and paths as a person types them.
//!
//! The WebAssembly build has Unix's paths on every system, and js/wasm tells it HOME and PWD. On Windows it
//! writes paths with slashes, so that it can take them apart.

use std::env;
use std::path::{Path, PathBuf};

const IS_WASM: bool = cfg!(target_os = "wasi");

/// The working directory, if this is the WebAssembly build on Windows.
fn windows_directory() -> Option<String> {
    env::var("PWD").ok().filter(|directory| IS_WASM && !directory.starts_with('/'))
}

/// Leading backslashes stay, since they tell `\\server\share` from a folder of the current drive.
fn with_slashes(path: &Path) -> PathBuf {
    if windows_directory().is_none() {
        return path.into();
    }
    let text = path.to_string_lossy();
    let (root, rest) = text.split_at(text.len() - text.trim_start_matches('\\').len());
    format!("{root}{}", rest.replace('\\', "/")).into()
}

/// `path` with a leading `~` expanded, which no Windows shell does for us.
pub(super) fn expand(path: &Path) -> PathBuf {
    let path = with_slashes(path);
    let home = if IS_WASM { env::var_os("HOME").map(PathBuf::from) } else { env::home_dir() };
    let expanded = path.strip_prefix("~").ok().zip(home).map(|(rest, home)| with_slashes(&home).join(rest));
    expanded.unwrap_or(path)
}

/// `path` itself if it starts at a root, and else that under `folder`.
pub(super) fn join(folder: &Path, path: &Path) -> PathBuf {
    let path = with_slashes(path);
    let has_windows_root = matches!(path.as_os_str().as_encoded_bytes(), [b'\\', ..] | [_, b':', ..]);
    if has_windows_root && windows_directory().is_some() { path } else { with_slashes(folder).join(path) }
}

/// `path` in full, for a person to read.
pub(super) fn absolute(path: &Path) -> PathBuf {
    match windows_directory() {
        Some(directory) => join(Path::new(&directory), path).components().collect(),
        None => std::path::absolute(path).unwrap_or_else(|_| path.into()),
    }
}

/// DSH_HOME, as the host reads it: blank means unset.
pub(super) fn dsh_home() -> PathBuf {
    let given = env::var_os("DSH_HOME").filter(|path| !path.to_string_lossy().trim().is_empty());
    absolute(&expand(given.as_deref().map_or(Path::new("~/.dsh"), Path::new)))
}
