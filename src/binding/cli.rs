//! The command line.

use napi_derive::napi;

use super::fault;

/// Runs `dsh-unloop` with these arguments, printing as it goes, and returns its exit status.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>) -> u8 {
    fault::point("runCli");
    crate::cli::run(args) as u8
}
