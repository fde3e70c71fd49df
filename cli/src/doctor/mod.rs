//! `dsh-unloop doctor`: whether the guard will run, and what to do if not.

mod config;
mod effects;
mod files;
mod install;
mod journal;
mod layers;
mod leftovers;
mod sample;

use std::io::{self, Write};
use std::path::Path;

use console::style;

use super::home::dsh_home;
use super::mistakes::Mistake;
use super::{CommandError, Package, Status};
use dsh_unloop::account::count;
use dsh_unloop::quote::{plain, plain_lines};
pub(super) use effects::mode_variable;
use install::Profile;
pub use layers::ignored_config;
pub(super) use layers::profile_config;

const EXAMPLES: &str = "\
Examples:
  dsh-unloop doctor
  dsh-unloop doctor --profile web

Changes nothing, and needs no `dsh` on PATH. Exits 0 if all is well, and 1 if not.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Doctor {
    /// The profile to check [default: every profile that has the plugin, or all if none has]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

/// Why the journal of `home` cannot be written, if so, in a sentence.
pub fn journal_warning(home: &Path) -> Option<String> {
    journal::obstacle(home).map(plain)
}

/// The outcome of one check. A `fix` or a `problem` may have several lines.
#[derive(Debug)]
enum Check {
    Passed(String),
    /// Worth knowing, but no fault.
    Note(String),
    /// No fault either, but the first thing to know.
    OnlyObserves,
    Failed(Mistake),
}

impl Check {
    fn failed(problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Failed(Mistake { problem: problem.into(), fix: fix.into() })
    }

    fn into_mistake(self) -> Option<Mistake> {
        if let Self::Failed(mistake) = self { Some(mistake) } else { None }
    }

    fn is_failed(&self) -> bool {
        matches!(self, Self::Failed(_))
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let indented = |text: &str| plain_lines(text).replace('\n', "\n        ");
        match self {
            Self::Passed(text) => writeln!(out, "  {}    {}", style("ok").green(), indented(text)),
            Self::Note(text) => writeln!(out, "  {}  {}", style("note").yellow(), indented(text)),
            Self::OnlyObserves => {
                Self::Note("mode observe only records: no loop is cut, refused or stopped".into()).write(out)
            }
            Self::Failed(Mistake { problem, fix }) => {
                writeln!(out, "  {}  {}", style("FAIL").red().bold(), indented(problem))?;
                writeln!(out, "        {} {}", style("Fix:").bold(), indented(fix))
            }
        }
    }
}

impl Doctor {
    pub(super) fn run(&self, out: &mut dyn Write, package: &Package) -> Result<Status, CommandError> {
        let home = dsh_home();
        let mut sections = vec![(format!("dsh-unloop {}", env!("CARGO_PKG_VERSION")), vec![sample::check()])];
        let profiles = layers::profiles_in(&home);
        let source = install::source(&profiles, package);
        let any_has_it = profiles.iter().any(Profile::lists_plugin);
        let (chosen, others): (Vec<_>, Vec<_>) = profiles.iter().partition(|profile| match &self.profile {
            Some(name) => profile.name == *name,
            None => profile.lists_plugin() || profile.is_broken() || !any_has_it,
        });
        let others = others.iter().map(|profile| profile.name.as_str()).collect::<Vec<_>>().join(", ");
        if chosen.is_empty() {
            sections[0].1.push(self.no_profile(&home, &others, &source));
        } else if self.profile.is_none() && !others.is_empty() {
            sections[0].1.push(Check::Note(format!("not installed in, and so not guarding: {others}")));
        }
        let mut observing = Vec::new();
        for profile in chosen {
            let mut checks = profile.check(package, &source);
            checks.extend(layers::check(&home, profile));
            if checks.iter().any(|check| matches!(check, Check::OnlyObserves)) {
                observing.push(plain(&profile.name));
            }
            sections.push((format!("Profile {} ({})", profile.name, profile.folder.display()), checks));
        }
        if !observing.is_empty() {
            let first =
                format!("Nothing will be stopped in {}: the mode is observe.", observing.join(" and "));
            writeln!(out, "{}\n", style(first).yellow().bold())?;
        }
        for (heading, checks) in &sections {
            writeln!(out, "{}", style(plain(heading)).bold())?;
            checks.iter().try_for_each(|check| check.write(out))?;
            writeln!(out)?;
        }
        let failures =
            sections.iter().flat_map(|(_, checks)| checks).filter(|check| check.is_failed()).count();
        if failures == 0 {
            writeln!(
                out,
                "All is well{}.",
                if observing.is_empty() { "" } else { ", but the guard only observes" }
            )?;
            return Ok(Status::Clean);
        }
        writeln!(out, "{}. Restart DSH after fixing.", count(failures as u64, "problem"))?;
        Ok(Status::Findings)
    }

    fn no_profile(&self, home: &Path, others: &str, source: &str) -> Check {
        let folder = home.join("profiles");
        let named = self.profile.as_ref().map_or(String::new(), |name| format!(" {name}"));
        let instead = match others {
            "" => "set DSH_HOME if DSH keeps its files elsewhere".into(),
            _ => format!("give --profile one of those that are there ({others})"),
        };
        let add = install::command(self.profile.as_deref().unwrap_or("web"), "add", source);
        Check::failed(
            format!("there is no profile{named} in {}", folder.display()),
            format!("{instead}, or {add}"),
        )
    }
}
