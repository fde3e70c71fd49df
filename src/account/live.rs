//! The traces that the live guard left in a log: its notices, its refusals, and the requests that it failed.

use crate::PREFIX;
use crate::host::{Origin, Source};
use crate::incident::{Action, Incident, Kind};
use crate::quote::one_line;

const SUMMARY_UNITS: usize = 200;
/// A stop for a budget names its key.
const BUDGET_KEYS: [&str; 3] = ["maxRequests", "maxTokens", "maxMinutes"];

/// Makes incidents of those traces. A refusal or a stop does not name its kind, but follows a notice that does.
#[derive(Debug, Default)]
pub struct LiveGuard {
    last_kind: Option<Kind>,
}

/// The kind that a headline opens with, and the rest.
pub fn split_headline(headline: &str) -> Option<(Kind, &str)> {
    let (kind, rest) = headline.split_once(':')?;
    Some((serde_json::from_value(kind.trim().into()).ok()?, rest))
}

/// What was found, without the label before it, or the quotation and the advice after it.
fn finding_in(failure: &str) -> &str {
    const COLONS: [char; 2] = [':', '：'];
    let failure = failure.trim_start_matches(PREFIX);
    let rest = failure.split_once(COLONS).map_or(failure, |(_, rest)| rest);
    let end = [rest.find(COLONS), rest.find(". "), rest.find('。')].into_iter().flatten().min();
    &rest[..end.unwrap_or(rest.len())]
}

fn incident(kind: Kind, action: Action, summary: &str) -> Incident {
    Incident { kind, action, summary: one_line(summary, SUMMARY_UNITS), excerpt: String::new(), span: None }
}

impl LiveGuard {
    /// The notice that a message from `source` is, if it is one that counts in this session.
    pub fn notice(&mut self, source: &Source) -> Option<Incident> {
        let headline = source.summary.as_deref().filter(|_| source.origin() == Origin::Guard)?;
        let (kind, summary) = split_headline(headline)?;
        // A cut is counted by the request that it failed, and a subagent's loop in the subagent's own log.
        self.last_kind = Some(kind).filter(|&kind| kind != Kind::RunawayStream).or(self.last_kind);
        (!matches!(kind, Kind::RunawayStream | Kind::StoppedSubagent))
            .then(|| incident(kind, Action::Notice, summary))
    }

    /// The refusal that the `text` of a failed call is, if it is one.
    pub fn refusal(&self, text: &str) -> Option<Incident> {
        let reason = text.trim_start_matches("Error: ").strip_prefix(PREFIX)?;
        Some(incident(self.last_kind.unwrap_or(Kind::RepeatedCall), Action::Deny, finding_in(reason)))
    }

    /// A reply that ended in `excerpt` was dropped with the failure `message`.
    pub fn cut(message: &str, excerpt: String) -> Incident {
        Incident { excerpt, ..incident(Kind::RunawayStream, Action::Cut, finding_in(message)) }
    }

    /// A turn was ended with the failure `message`.
    pub fn stop(&self, message: &str) -> Incident {
        let finding = finding_in(message);
        let is_budget = BUDGET_KEYS.iter().any(|key| finding.contains(key));
        let kind = if is_budget { Kind::OverBudget } else { self.last_kind.unwrap_or(Kind::StalledCalls) };
        incident(kind, Action::Stop, finding)
    }
}
