//! What all agents share: the policy and the journal.

use std::cell::Cell;
use std::path::Path;

use napi::{Error, Result};
use napi_derive::napi;

use super::objects::{Failure, Notice, Report};
use super::{config, fault};
use crate::FAILURE_CODE;
use crate::config::Policy;
use crate::incident::{Action, Incident};
use crate::journal::{self, Entry, Journal};

/// The config in force, and the journal.
#[napi]
pub struct Engine {
    pub(super) policy: Policy,
    journal: Option<Journal>,
    has_warned: Cell<bool>,
}

#[napi]
impl Engine {
    /// Starts with the default config. Without `home`, the DSH home, there is no journal.
    #[napi(constructor, catch_unwind)]
    pub fn new(home: Option<String>) -> Self {
        fault::point("Engine");
        let journal = home.map(|home| Journal::under(Path::new(&home)));
        Self { policy: Policy::default(), journal, has_warned: Cell::new(false) }
    }

    /// Puts a `config` block, given as JSON, in force and returns a line for the log. Throws if it is wrong.
    #[napi(catch_unwind)]
    pub fn configure(&mut self, json: String) -> Result<String> {
        fault::point("configure");
        self.policy =
            config::parse(&json).map_err(|problems| Error::from_reason(problems.to_string()))?.into();
        Ok(format!("version {} is guarding: {}", env!("CARGO_PKG_VERSION"), self.policy.config.outline()))
    }

    /// Whether every decision is to be logged.
    #[napi(getter, catch_unwind)]
    pub fn debug(&self) -> bool {
        fault::point("debug");
        self.policy.config.debug
    }
}

impl Engine {
    /// Writes `incident` to the journal, and puts it into the form that the shim needs.
    pub(super) fn publish(&self, session: &str, incident: &Incident, time: u64) -> Report {
        let acted = self.policy.acts();
        let entry = Entry { version: journal::VERSION, time, session, incident, acted };
        let journal = self.journal.as_ref().filter(|_| self.policy.config.journal);
        let warning = journal.and_then(|journal| {
            let error = journal.append(&entry).err()?;
            let [_, file] = journal.files();
            let warning =
                format!("cannot write the journal {}: {error}. The guard still runs.", file.display());
            (!self.has_warned.replace(true)).then_some(warning)
        });
        Report {
            entry: serde_json::json!(entry).to_string(),
            line: format!("{} in {session}: {incident}", if acted { "acted" } else { "observed" }),
            action: incident.action.to_string(),
            notice: acted.then(|| Notice::from(incident)),
            failure: incident
                .failure()
                .filter(|_| acted)
                .map(|message| Failure { code: FAILURE_CODE.into(), message }),
            retry: acted && incident.action == Action::Cut,
            warning,
        }
    }
}
