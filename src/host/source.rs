//! Who a message in the user's role really comes from.

use serde::Deserialize;

use crate::NAME;

/// The `source` of a message, in any log format.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Source {
    /// `user`, `goal`, `plugin`, `plugin:NAME` and so on.
    pub kind: String,
    /// The plugin's name, before log format v4.
    pub plugin: Option<String>,
    /// `notice`, `snapshot` and so on.
    pub form: Option<String>,
    /// A notice's one-line summary.
    pub summary: Option<String>,
}

/// How the guard treats a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A person, or the parent that prompts a subagent.
    Person,
    /// This plugin.
    Guard,
    /// The host's current state, which supersedes the snapshot before it and so is no duplicate of it.
    Snapshot,
    /// Anything else, goal rounds included.
    Injected,
}

impl Source {
    /// The sender's name, the same in every log format.
    pub fn name(&self) -> &str {
        self.plugin.as_deref().or(self.kind.strip_prefix("plugin:")).unwrap_or(&self.kind)
    }

    /// How the guard treats a message from this source.
    pub fn origin(&self) -> Origin {
        if self.kind == "user" {
            Origin::Person
        } else if self.name() == NAME {
            Origin::Guard
        } else if self.form.as_deref() == Some("snapshot") {
            Origin::Snapshot
        } else {
            Origin::Injected
        }
    }
}
