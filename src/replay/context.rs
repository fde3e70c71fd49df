//! What surrounds an incident, for a person to judge it by.

use super::recent_calls::RecentCalls;
use super::surface::Surface;
use crate::guard::Earlier;
use crate::incident::Incident;
use crate::quote::{MASK, masked_part};

const UNITS_BEFORE: usize = 320;
const UNITS_LOOPING: usize = 560;

/// A bounded stretch of text or calls, split at the onset of a loop. It may hold any character.
#[derive(Clone, Debug, Default)]
pub struct Context {
    /// What the person last asked for.
    pub prompt: Option<String>,
    /// What led up to the loop.
    pub before: String,
    /// The loop, from its onset.
    pub looping: String,
}

impl Context {
    /// The part of `text` around `onset`.
    pub(super) fn at(text: &[u16], onset: usize) -> Self {
        let (start, end) = (onset.saturating_sub(UNITS_BEFORE), onset + UNITS_LOOPING);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        Self {
            prompt: None,
            before: format!("{}{}", dots(start > 0), masked_part(text, start..onset)),
            looping: format!("{}{}", masked_part(text, onset..end), dots(end < text.len())),
        }
    }

    /// For an incident that earlier calls or replies led to.
    pub(super) fn leading_to(surface: &Surface, calls: &RecentCalls, incident: &Incident) -> Self {
        if incident.kind.is_about_calls() {
            return Self::of_calls(calls, incident, None);
        }
        let texts = surface.history().flat_map(|message| match message {
            Earlier::Reply(reply) => [reply.text, reply.reasoning],
            _ => [&[][..]; 2],
        });
        Self::quoted(texts, incident)
    }

    /// For an incident about calls. `identity` is that of the call which raised it.
    pub(super) fn of_calls(calls: &RecentCalls, incident: &Incident, identity: Option<u64>) -> Self {
        let (before, looping) = calls.around_onset(incident.kind, identity);
        Self { prompt: None, before, looping }
    }

    /// The first of `texts` that holds the incident's excerpt, from where it does.
    pub(super) fn quoted<'a>(texts: impl Iterator<Item = &'a [u16]>, incident: &Incident) -> Self {
        // An excerpt has its blanks squeezed, so only the other characters can be compared.
        let is_blank = |unit: u16| char::from_u32(unit.into()).is_some_and(char::is_whitespace);
        let excerpt = incident.excerpt.split(MASK).next().unwrap_or_default().trim_end_matches('…');
        let wanted: Vec<u16> = excerpt.encode_utf16().filter(|&unit| !is_blank(unit)).collect();
        let opens =
            |text: &[u16]| text.iter().filter(|&&unit| !is_blank(unit)).take(wanted.len()).eq(&wanted);
        let find = |text: &'a [u16]| {
            let onset =
                (0..text.len()).find(|&at| Some(&text[at]) == wanted.first() && opens(&text[at..]))?;
            Some(Self::at(text, onset))
        };
        let alone = || Self { looping: incident.excerpt.clone(), ..Self::default() };
        texts.into_iter().find_map(find).unwrap_or_else(alone)
    }
}
