//! Where DSH keeps its files.

use std::env;
use std::path::{Path, PathBuf, absolute};

/// `path` with a leading `~` expanded, which no Windows shell does for us.
pub(super) fn expand(path: &Path) -> PathBuf {
    path.strip_prefix("~").ok().zip(env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
}

/// DSH_HOME, as the host reads it: blank means unset.
pub(super) fn dsh_home() -> PathBuf {
    let given = env::var_os("DSH_HOME").filter(|path| !path.to_string_lossy().trim().is_empty());
    let home = expand(given.as_deref().map_or(Path::new("~/.dsh"), Path::new));
    absolute(&home).unwrap_or(home)
}
