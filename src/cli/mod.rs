//! The `dsh-unloop` command.

mod home;
mod patch;
mod scan;
mod sessions;
mod settings;
mod tally;
mod terminal;
mod yaml;

use std::io::{self, BufWriter, ErrorKind, Write};

use clap::{Parser, Subcommand};

use crate::NAME;

const EXAMPLES: &str = "\
Examples:
  dsh-unloop scan                      What would the guard have done in my sessions?
  dsh-unloop study --html report.html  Which preset suits them?
  dsh-unloop incidents                 What did the guard do?
  dsh-unloop doctor --profile web      Is it installed and switched on?

DSH_HOME defaults to ~/.dsh. Run `dsh-unloop COMMAND --help` for a command's options.";

const SCAN_EXAMPLES: &str = "\
Examples:
  dsh-unloop scan
  dsh-unloop scan ~/.dsh/sessions --config ~/.dsh/profiles/web/cordis.patch.yml
  dsh-unloop scan session.v4.jsonl.zstd --set mode=deny --set preset=aggressive --json

Reads log formats v0 to v4, plain or zstd, and never writes to a log. A line may be up to 256 MiB.
Exits 0 with no incident, 1 with some, and 2 on a usage error or if a file could not be read.";

/// Finds the loops in DeepSeek Harness sessions, with the engine of the dsh-unloop plugin.
#[derive(Debug, Parser)]
#[command(name = NAME, version, propagate_version = true, after_help = EXAMPLES, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Replay saved sessions, and list what the guard would have done
    #[command(after_help = SCAN_EXAMPLES)]
    Scan(scan::Scan),
}

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Nothing was found.
    Clean = 0,
    /// `scan` found incidents, or `doctor` a fault.
    Findings = 1,
    /// A usage error, or a file that could not be read.
    Trouble = 2,
}

/// Why a command did not run to its end.
#[derive(Debug)]
enum Failure {
    /// A sentence for the person.
    Usage(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Runs the command in `args`, which do not include the program's name.
pub fn run(args: Vec<String>) -> Status {
    let command = match Arguments::try_parse_from([NAME.into()].into_iter().chain(args)) {
        Ok(arguments) => arguments.command,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { Status::Trouble } else { Status::Clean };
        }
    };
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match &command {
        Command::Scan(scan) => scan.run(&mut out),
    };
    match outcome.and_then(|status| out.flush().map(|()| status).map_err(Failure::Output)) {
        Ok(status) => return status,
        // Whoever was reading, such as `head`, has seen enough.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => return Status::Findings,
        Err(Failure::Output(error)) => terminal::warn(format_args!("cannot write the output: {error}.")),
        Err(Failure::Usage(sentence)) => terminal::warn(sentence),
    }
    Status::Trouble
}
