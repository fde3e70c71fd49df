//! The command line.

use std::path::Path;

use napi::bindgen_prelude::Function;
use napi_derive::napi;

use super::fault;
use crate::cli::{self, Package};

/// Runs `dsh-unloop` with these arguments, printing as it goes, and returns its exit status. `folder` is
/// this package's, and `hasAddon` tells whether the copy in another folder has an intact addon.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>, folder: String, has_addon: Function<String, bool>) -> u8 {
    fault::point("runCli");
    let has_addon = |folder: &Path| has_addon.call(folder.to_string_lossy().into()).unwrap_or(false);
    cli::run(args, &Package { folder: Path::new(&folder), has_addon: &has_addon }) as u8
}
