//! What all agents share: the policy and the journal.

use std::cell::Cell;
use std::io;
use std::path::Path;

use napi::{Error, Result};
use napi_derive::napi;

use crate::{config, fault};
use dsh_unloop::config::Policy;
use dsh_unloop::journal::Journal;
use dsh_unloop::loops::LoopUpdate;

/// The config in force, and the journal.
#[napi]
pub struct Engine {
    pub(super) policy: Policy,
    journal: Option<Journal>,
    mode_override: Option<String>,
    has_warned: Cell<bool>,
}

#[napi]
impl Engine {
    /// Starts with the default config. Without `home`, the DSH home, there is no journal. `modeOverride`
    /// is the value of `DSH_UNLOOP_MODE`.
    #[napi(constructor, catch_unwind)]
    pub fn new(home: Option<String>, mode_override: Option<String>) -> Self {
        fault::point("Engine");
        let journal = home.map(|home| Journal::under(Path::new(&home)));
        Self { policy: Policy::default(), journal, mode_override, has_warned: Cell::new(false) }
    }

    /// Puts a `config` block, given as JSON, in force and returns a line for the log. Throws if it is wrong.
    #[napi(catch_unwind)]
    pub fn configure(&mut self, json: String) -> Result<String> {
        fault::point("configure");
        let config = config::parse(&json).and_then(|config| config.with_mode(self.mode_override.as_deref()));
        self.policy = config.map_err(|problems| Error::from_reason(problems.to_string()))?.into();
        Ok(format!("version {} is guarding: {}", env!("CARGO_PKG_VERSION"), self.policy.config.outline()))
    }

    /// The config in force, as JSON.
    #[napi(getter, catch_unwind)]
    pub fn config(&self) -> String {
        fault::point("config");
        serde_json::json!(self.policy.config).to_string()
    }

    /// What the patch files of the profile in the folder `profile` say that has no effect, in whole sentences.
    #[napi(catch_unwind)]
    pub fn ignored_config(&self, home: String, profile: String) -> Vec<String> {
        fault::point("ignoredConfig");
        dsh_unloop::cli::ignored_config(Path::new(&home), Path::new(&profile))
    }

    /// The loops that the journal has of a session, oldest first, as JSON.
    #[napi(catch_unwind)]
    pub fn loops(&self, session: String) -> String {
        fault::point("loops");
        let own = self.journalled(&session).into_iter().filter(|(subagent, _)| subagent.is_none());
        serde_json::json!(own.map(|(_, update)| update.state).collect::<Vec<_>>()).to_string()
    }
}

impl Engine {
    /// The journal's loops of `session` and of its subagents, each with the subagent's id.
    pub(super) fn journalled(&self, session: &str) -> Vec<(Option<String>, LoopUpdate)> {
        let entries = self.journal.iter().flat_map(|journal| journal.loops().unwrap_or_default());
        entries
            .filter(|entry| entry.session == session || entry.parent.as_deref() == Some(session))
            .map(|entry| ((entry.session != session).then_some(entry.session), entry.update))
            .collect()
    }

    /// Runs `append` if a journal is kept. Returns a warning the first time that it fails.
    pub(super) fn record(&self, append: impl FnOnce(&Journal) -> io::Result<()>) -> Option<String> {
        let journal = self.journal.as_ref().filter(|_| self.policy.config.journal)?;
        let error = append(journal).err()?;
        let [_, file] = journal.files();
        let warning = format!("cannot write the journal {}: {error}. The guard still runs.", file.display());
        (!self.has_warned.replace(true)).then_some(warning)
    }
}
