//! The `dsh-unloop` command.

mod chosen;
mod doctor;
mod home;
mod incident_counts;
mod incidents;
mod listing;
mod mistakes;
mod patch;
mod scan;
mod sessions;
mod settings;
mod study;
mod terminal;
mod yaml;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::Path;

use clap::{Parser, Subcommand};

use dsh_unloop::NAME;

pub use doctor::{ignored_config, journal_warning};

const EXAMPLES: &str = "\
Examples:
  dsh-unloop scan                      Which loops are in my sessions?
  dsh-unloop study --html report.html  What did they cost, and what should I set?
  dsh-unloop incidents                 What did the guard do?
  dsh-unloop doctor --profile web      Is it installed and switched on?

DSH_HOME defaults to ~/.dsh. Run `dsh-unloop COMMAND --help` for a command's options.";

/// Finds the loops in DeepSeek Harness sessions, with the engine of the dsh-unloop plugin.
#[derive(Debug, Parser)]
#[command(name = NAME, version, after_help = EXAMPLES, max_term_width = 110)]
struct CommandLine {
    #[command(subcommand)]
    command: Verb,
}

#[derive(Debug, Subcommand)]
enum Verb {
    /// List the loops in saved sessions, with what the guard did or would have done
    Scan(scan::Scan),
    /// Show what loops have cost over time, compare the presets, and recommend a config
    Study(study::Study),
    /// List the loops that the live guard met, from its journal
    Incidents(incidents::Incidents),
    /// Check that the plugin is installed, switched on and validly configured
    Doctor(doctor::Doctor),
}

/// What only the JavaScript around the addon knows.
pub struct Package<'a> {
    /// The folder of the package that is running.
    pub folder: &'a Path,
    /// The build of the addon that the copy of the package in a folder loads on this machine.
    pub build_in: &'a dyn Fn(&Path) -> Build,
}

/// A build of the addon.
#[derive(Debug)]
pub enum Build {
    /// The first choice.
    Native,
    /// The fallback.
    Wasm {
        /// Why the native one does not load.
        cause: String,
    },
    /// None loads.
    Neither {
        /// Why not.
        cause: String,
    },
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Nothing was found.
    Clean = 0,
    /// `scan` found incidents, `incidents` what `--fail-on` names, or `doctor` a fault.
    Findings = 1,
    /// A usage error, or a file that could not be read.
    Trouble = 2,
}

/// Why a command did not run to its end.
#[derive(Debug)]
enum CommandError {
    /// A sentence for the person.
    Usage(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<io::Error> for CommandError {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Runs the command in `args`, which do not include the program's name.
pub fn run(args: Vec<String>, package: &Package) -> Status {
    let command = match CommandLine::try_parse_from([NAME.into()].into_iter().chain(args)) {
        Ok(arguments) => arguments.command,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Status::Trouble } else { Status::Clean };
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match &command {
        Verb::Scan(scan) => scan.run(&mut out),
        Verb::Study(study) => study.run(&mut out),
        Verb::Incidents(incidents) => incidents.run(&mut out),
        Verb::Doctor(doctor) => doctor.run(&mut out, package),
    };
    // A status that is known holds, even if nobody reads the last of the output.
    let unwritten = out.flush().err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
    match unwritten.map_or(outcome, |error| Err(error.into())) {
        Ok(status) => return status,
        // Whoever was reading, such as `head`, has seen enough. Only findings fill a pipe.
        Err(CommandError::Output(error)) if error.kind() == ErrorKind::BrokenPipe => return Status::Findings,
        Err(CommandError::Output(error)) => terminal::warn(format_args!("cannot write the output: {error}.")),
        Err(CommandError::Usage(sentence)) => terminal::warn(sentence),
    }
    Status::Trouble
}
