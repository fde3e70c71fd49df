//! What all agents share: the policy and the journal.

use std::cell::Cell;
use std::io;
use std::path::Path;

use napi_derive::napi;

use crate::record::SessionRecord;
use crate::{config, fault};
use dsh_unloop::Policy;
use dsh_unloop::config::InForce;
use dsh_unloop::journal::Journal;
use dsh_unloop_cli as cli;

/// The config in force, and the journal.
#[napi]
pub struct Engine {
    pub(super) policy: Policy,
    journal: Option<Journal>,
    in_force: InForce,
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
        Self {
            policy: Policy::default(),
            journal,
            in_force: InForce::new(mode_override),
            has_warned: Cell::new(false),
        }
    }

    /// Puts a `config` block, given as JSON, in force and returns a line for the log. Of a wrong one, the valid keys.
    #[napi(catch_unwind)]
    pub fn configure(&mut self, json: String) -> String {
        fault::point("configure");
        self.policy = self.in_force.change(config::parse(json)).into();
        format!("version {} is guarding: {}", env!("CARGO_PKG_VERSION"), self.policy.config.outline())
    }

    /// What is wrong with the config that was last given, for a log.
    #[napi(getter, catch_unwind)]
    pub fn complaint(&self) -> Option<String> {
        fault::point("complaint");
        self.in_force.complaint()
    }

    /// As JSON, the same `problems` one by one, and the patterns that are `unmatched` by `tools`, if any are known.
    #[napi(catch_unwind)]
    pub fn mistakes(&self, tools: Vec<String>, language: Option<String>) -> String {
        fault::point("mistakes");
        let naming = config::naming(language.as_deref());
        let unmatched =
            if tools.is_empty() { Vec::new() } else { self.policy.config.unmatched(&tools, naming) };
        serde_json::json!({ "problems": self.in_force.problems(naming), "unmatched": unmatched }).to_string()
    }

    /// The config in force, as JSON.
    #[napi(getter, catch_unwind)]
    pub fn config(&self) -> String {
        fault::point("config");
        serde_json::json!(self.policy.config).to_string()
    }

    /// What the files of the profile in the folder `profile` say that has no effect, and why the journal cannot be
    /// written, in whole sentences.
    #[napi(catch_unwind)]
    pub fn load_warnings(&self, home: String, profile: String) -> Vec<String> {
        fault::point("loadWarnings");
        let journal = self.policy.config.journal.then(|| cli::journal_warning(Path::new(&home))).flatten();
        self.has_warned.set(self.has_warned.get() || journal.is_some());
        cli::ignored_config(Path::new(&home), Path::new(&profile)).into_iter().chain(journal).collect()
    }

    /// As `AgentGuard.loops`, for a session that is not open.
    #[napi(catch_unwind)]
    pub fn loops(&self, session: String, marks: Vec<f64>) -> String {
        fault::point("loops");
        SessionRecord::new(session, None).own_loops(self, None, &marks)
    }
}

impl Engine {
    pub(super) fn journal(&self) -> Option<&Journal> {
        self.journal.as_ref()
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
