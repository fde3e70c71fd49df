//! What surrounds an incident, for a person to judge it by.

use std::collections::VecDeque;

use crate::detect::calls::Call;
use crate::guard::Earlier;
use crate::incident::{Incident, Kind};
use crate::quote::{MASK, masked_part, one_line};
use crate::replay::surface::Surface;

const UNITS_BEFORE: usize = 320;
const UNITS_LOOPING: usize = 560;
const CALLS_KEPT: usize = 40;
const CALLS_BEFORE: usize = 3;
const RESULT_UNITS: usize = 90;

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
    pub(crate) fn at(text: &[u16], onset: usize) -> Self {
        let (start, end) = (onset.saturating_sub(UNITS_BEFORE), onset + UNITS_LOOPING);
        let dots = |is_cut| if is_cut { "…" } else { "" };
        Self {
            prompt: None,
            before: format!("{}{}", dots(start > 0), masked_part(text, start..onset)),
            looping: format!("{}{}", masked_part(text, onset..end), dots(end < text.len())),
        }
    }

    /// For an incident that earlier calls or replies led to.
    pub(in crate::replay) fn leading_to(surface: &Surface, calls: &RecentCalls, incident: &Incident) -> Self {
        if incident.kind.is_about_calls() {
            return calls.around_onset(incident.kind, None);
        }
        let texts = surface.history().flat_map(|message| match message {
            Earlier::Reply(reply) => [reply.text, reply.reasoning],
            _ => [&[][..]; 2],
        });
        Self::quoted(texts, incident)
    }

    /// The first of `texts` that holds the incident's excerpt, from where it does.
    pub(crate) fn quoted<'a>(texts: impl Iterator<Item = &'a [u16]>, incident: &Incident) -> Self {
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

#[derive(Debug)]
struct Ran {
    identity: u64,
    label: String,
    result: String,
}

/// The latest calls, with the start of what each returned.
#[derive(Debug, Default)]
pub(crate) struct RecentCalls(VecDeque<Ran>);

impl RecentCalls {
    pub(crate) fn add(&mut self, call: &Call, result: &str) {
        if self.0.len() == CALLS_KEPT {
            self.0.pop_front();
        }
        let (identity, label) = (call.identity, call.label());
        self.0.push_back(Ran { identity, label, result: one_line(result, RESULT_UNITS) });
    }

    /// The calls before, and from, the onset of a loop of `kind`: the first run of a repeated call, or else
    /// the start of the closing run in which every call, or result apart from its numbers, has a twin.
    pub(crate) fn around_onset(&self, kind: Kind, identity: Option<u64>) -> Context {
        let wording = |ran: &Ran| ran.result.replace(|c: char| c.is_ascii_digit(), "");
        let has_twin = |ran: &Ran| {
            let is_twin = |other: &&Ran| {
                other.identity == ran.identity
                    || (kind == Kind::StalledCalls && wording(other) == wording(ran))
            };
            self.0.iter().filter(is_twin).count() > 1
        };
        let first_run =
            self.0.iter().position(|ran| kind == Kind::RepeatedCall && Some(ran.identity) == identity);
        let run = self.0.iter().rev().take_while(|ran| has_twin(ran)).count();
        let onset = first_run.unwrap_or(self.0.len().saturating_sub(run.max(1)));
        let list =
            |range| self.0.range(range).map(|ran| format!("{}  ⟶  {}\n", ran.label, ran.result)).collect();
        let (before, looping) = (list(onset.saturating_sub(CALLS_BEFORE)..onset), list(onset..self.0.len()));
        Context { prompt: None, before, looping }
    }
}
