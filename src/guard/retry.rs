//! What a retry gets after a cut: more room, other settings, or the person's message first.

use super::Guard;
use crate::Policy;
use crate::detect::overlap::PhraseSet;
use crate::detect::text::{Channel, Runaway};
use crate::host::is_passing_failure;
use crate::notice::{ByChannel, NO_REASONING};
use crate::quote::one_line;

/// Request settings that take the place of the session's own for one retry.
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each field is the config key of the same name")]
pub struct Escalation {
    pub model: Option<String>,
    pub reasoning_effort: Option<String>,
    pub temperature: Option<f64>,
}

impl Escalation {
    /// The reasoning to give a reply that comes with none, in a session with this `provider` and reasoning `effort`.
    /// With thinking on, DeepSeek refuses a history in which a reply with calls has no reasoning.
    pub fn missing_reasoning(&self, provider: &str, effort: Option<&str>) -> Option<&'static str> {
        let may_not_think = self.model.is_some() || self.reasoning_effort.is_some();
        let is_needed = provider.starts_with("deepseek") && effort.is_some_and(|effort| effort != "off");
        (may_not_think && is_needed).then_some(NO_REASONING)
    }
}

/// The runaway replies since the last progress.
#[derive(Debug, Default)]
pub(super) struct Retries {
    pub(super) runaways: u32,
    /// Present from a cut until a reply completes.
    pub(super) dropped: Option<Dropped>,
}

#[derive(Debug, Default)]
pub(super) struct Dropped {
    /// Of the latest loop.
    wording: Vec<u16>,
    /// Where the sound part of the latest attempt ends, until it has been quoted.
    pub(super) sound_end: Option<(Channel, usize)>,
    /// The sound work of the attempts before it.
    pub(super) kept: ByChannel<Vec<u16>>,
    /// What is left of the config's settings for this retry, once the provider has refused one.
    escalation: Option<Escalation>,
}

impl Retries {
    pub(super) fn refill(&mut self) {
        self.runaways = 0;
    }

    /// Ends a run of retries, and tells whether there was one.
    pub(super) fn finish(&mut self) -> bool {
        self.dropped.take().is_some()
    }

    /// Counts a runaway reply, and tells whether it has the wording of the one before.
    pub(super) fn add(&mut self, channel: Channel, runaway: &Runaway) -> bool {
        self.runaways += 1;
        let wording = &runaway.wording;
        let is_relapse =
            self.dropped.as_ref().is_some_and(|last| PhraseSet::of(&last.wording).covers(wording));
        let dropped = self.dropped.get_or_insert_default();
        (dropped.wording, dropped.escalation) = (wording.to_vec(), None);
        // Text that led into the same loop twice would lead into it a third time.
        dropped.sound_end = (!is_relapse).then_some((channel, runaway.sound_end));
        is_relapse
    }
}

impl Guard {
    /// The settings for the request that is going out, if it is a retry that is to differ from the session's own.
    pub fn escalation(&mut self, policy: &Policy) -> Option<Escalation> {
        let config = &policy.config;
        let is_due = self.retries.runaways >= config.cut_retries.min(2);
        let dropped = self.retries.dropped.as_mut().filter(|_| is_due)?;
        let escalation = dropped.escalation.get_or_insert_with(|| Escalation {
            model: config.retry_model.clone(),
            reasoning_effort: config.retry_reasoning_effort.clone(),
            temperature: config.retry_temperature,
        });
        (*escalation != Escalation::default()).then(|| escalation.clone())
    }

    /// The [`escalation`](Self::escalation) has failed with the host's `code`, saying `why`. If that is a refusal,
    /// drops the setting that is most likely at fault and returns a warning. Any other failure is the host's to retry.
    pub fn escalation_failed(&mut self, code: &str, why: &str) -> Option<String> {
        if is_passing_failure(code) {
            return None;
        }
        let Escalation { model, reasoning_effort, temperature } =
            self.retries.dropped.as_mut()?.escalation.as_mut()?;
        let blames = |word| why.to_lowercase().contains(word);
        let effort = |effort: &mut Option<String>| Some(format!("retryReasoningEffort {}", effort.take()?));
        let heat = |temperature: &mut Option<f64>| Some(format!("retryTemperature {}", temperature.take()?));
        let setting = (blames("effort").then(|| effort(reasoning_effort)).flatten())
            .or_else(|| blames("temperature").then(|| heat(temperature)).flatten())
            .or_else(|| Some(format!("retryModel {}", model.take()?)))
            .or_else(|| effort(reasoning_effort))
            .or_else(|| heat(temperature))?;
        Some(format!(
            "the retry goes out without {setting}, since the provider refused it: {}",
            one_line(why, 300)
        ))
    }
}
