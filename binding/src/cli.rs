//! The command line.

use std::path::Path;

use napi::bindgen_prelude::Function;
use napi_derive::napi;

use crate::fault;
use dsh_unloop_cli::{self as cli, Build, Package};

/// Why the builds in a copy of the package do not load. The second is tried only if the first fails.
#[napi(object)]
pub struct BuildProblems {
    /// That of the native addon.
    pub native: Option<String>,
    /// That of the WebAssembly build.
    pub wasm: Option<String>,
}

/// Runs `dsh-unloop` with these arguments, printing as it goes, and returns its exit status. `folder` is
/// this package's, and `findProblems` tries to load the copy in another folder.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>, folder: String, find_problems: Function<String, BuildProblems>) -> u8 {
    fault::point("runCli");
    let build_in = |folder: &Path| match find_problems.call(folder.to_string_lossy().into()) {
        Ok(BuildProblems { native: None, .. }) => Build::Native,
        Ok(BuildProblems { native: Some(cause), wasm: None }) => Build::Wasm { cause },
        Ok(BuildProblems { native: Some(native), wasm: Some(wasm) }) => {
            Build::Neither { cause: format!("{native}, and {wasm}") }
        }
        Err(error) => Build::Neither { cause: error.reason.clone() },
    };
    cli::run(args, &Package { folder: Path::new(&folder), build_in: &build_in }) as u8
}
