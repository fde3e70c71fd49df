//! Who a message in the user's role really comes from.

use crate::NAME;

/// The `source` of a message, in any log format.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// `user`, `goal`, `plugin`, `plugin:NAME` and so on.
    pub kind: String,
    /// The plugin's name, before log format v4.
    pub plugin: Option<String>,
    /// `notice`, `snapshot` and so on.
    pub form: Option<String>,
    /// A notice's one-line summary.
    pub summary: Option<String>,
    /// The session of the agent that wrote it, if one did.
    pub sender_session_id: Option<String>,
}

/// How the guard treats a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A person, or the parent that prompts a subagent.
    Person,
    /// A schedule or a webhook, which starts a task as a person does.
    Trigger,
    /// The prompt of a goal round.
    Goal,
    /// The notice that a background job has ended.
    Job,
    /// A subagent's result, or another agent's message.
    Agent,
    /// The summary that takes the place of earlier messages.
    Compaction,
    /// This plugin.
    Guard,
    /// The host's current state or its own reminder. Each supersedes the one before, and so is no duplicate.
    Snapshot,
    /// Any other context.
    Injected,
}

/// The host's own senders, under their names in every log format.
const SENDERS: [(Origin, &str); 8] = [
    (Origin::Person, "user user-question-reply"),
    (Origin::Trigger, "schedule webhook"),
    (Origin::Goal, "goal"),
    (Origin::Job, "tool-jobs"),
    (Origin::Agent, "agent-message coordinator subagent-report subagent-settled team-message"),
    (Origin::Compaction, "compact compact-checkpoint"),
    (Origin::Snapshot, "repeat-tool-reminder time-context tmux-context"),
    (
        Origin::Injected,
        "@deepseek-ai/dsh-system-prompt agent-instructions compact-basic cordis-host-runner dsh-compaction-basic \
         dsh-session-title-llm hooks-claude-code hooks-codex model-selection plan-mode ptc-mode runtime-context \
         session-reference skill-catalog skill-invocation tool-cordis tool-goal tool-registry tools-code-mode \
         tools-ptc user-approval working-directory",
    ),
];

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
            Origin::of_sender(self.name()).unwrap_or(Origin::Injected)
        }
    }
}

/// The objective in the prompt of a goal round, or else the whole prompt.
pub fn objective_in(prompt: &str) -> String {
    let quoted = prompt.lines().find_map(|line| line.strip_prefix("Objective: "));
    quoted.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_else(|| prompt.into())
}

impl Origin {
    /// Whether such a message may be what a waiting agent waits for.
    pub fn brings_news(self) -> bool {
        matches!(self, Self::Person | Self::Job | Self::Agent)
    }

    /// The origin of messages from the host's sender `name`, or `None` if the host has no such sender.
    pub fn of_sender(name: &str) -> Option<Self> {
        SENDERS.iter().find(|(_, names)| super::is_listed(names, name)).map(|&(origin, _)| origin)
    }
}
