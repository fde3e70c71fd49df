//! A generated reply with what is expected of it.

use std::sync::LazyLock;

use dsh_unloop::config::{Config, Preset};
use dsh_unloop::detect::text::{Channel, Leeway, Wanted};
use dsh_unloop::guard::Guard;

use crate::writer::{LATIN, Writer, as_arguments, ascii_escaped, units};
use crate::{healthy_prose, healthy_structure, loops, swept_healthy, swept_loops};

/// The room that a first attempt has.
pub(crate) fn under(preset: Preset) -> Leeway {
    Guard::default().leeway(&Config::default().with_preset(preset).into())
}

pub(crate) fn balanced() -> Leeway {
    static BALANCED: LazyLock<Leeway> = LazyLock::new(|| under(Preset::Balanced));
    *BALANCED
}

pub(crate) struct Sample {
    pub(crate) family: &'static str,
    pub(crate) channel: Channel,
    pub(crate) leeway: Leeway,
    pub(crate) text: Vec<u16>,
    /// For a loop, where it starts and how many characters later it must have been cut.
    pub(crate) cut: Option<(usize, usize)>,
}

impl Sample {
    pub(crate) fn healthy(family: &'static str, channel: Channel, text: &str) -> Self {
        Self { family, channel, leeway: balanced(), text: units(text), cut: None }
    }

    /// A loop that follows some sound text.
    pub(crate) fn looping(family: &'static str, channel: Channel, within: usize, text: &str) -> Self {
        let intro = Writer(21).prose(LATIN, 2000).trim().to_owned() + "\n";
        let (start, text) = match channel {
            Channel::Arguments => (as_arguments(&intro).len() - 2, as_arguments(&(intro + text))),
            _ => (intro.len(), intro + text),
        };
        Self { cut: Some((start, within)), ..Self::healthy(family, channel, &text) }
    }

    /// The same, in answer to `message` and after reading `result`.
    pub(crate) fn after(mut self, message: &str, result: &str) -> Self {
        self.leeway.wanted = wanted(message, result);
        self
    }

    /// The same, after so many `cuts`, with the default of two retries.
    pub(crate) fn on_retry(self, cuts: u32) -> Self {
        Self { leeway: Leeway { cuts, retries: 2, ..self.leeway }, ..self }
    }

    /// Whether a verdict at `offset`, or none, is what is expected.
    pub(crate) fn accepts(&self, offset: Option<usize>) -> bool {
        match (self.cut, offset) {
            (Some((start, within)), Some(offset)) => (start..=start + within).contains(&offset),
            (expected, found) => expected.is_none() && found.is_none(),
        }
    }
}

pub(crate) fn wanted(message: &str, result: &str) -> Wanted {
    let mut wanted = Wanted::default();
    wanted.message(message);
    wanted.result(result);
    wanted
}

pub(crate) fn healthy() -> Vec<Sample> {
    let mut samples = swept_healthy::samples();
    let (prose, structure) = (healthy_prose::cases(), healthy_structure::cases());
    let requested = |cases: Vec<(_, usize, _)>| {
        cases.into_iter().map(|(name, count, text)| (name, format!("Write {count} entries."), text))
    };
    let unrequested = |cases: Vec<_>| cases.into_iter().map(|(name, text)| (name, String::new(), text));
    for (name, message, text) in unrequested(prose).chain(requested(healthy_prose::on_request())) {
        samples.push(Sample::healthy(name, Channel::Text, &text).after(&message, ""));
        samples.push(
            Sample::healthy(name, Channel::Arguments, &ascii_escaped(&as_arguments(&text)))
                .after(&message, ""),
        );
    }
    for (name, message, text) in unrequested(structure).chain(requested(healthy_structure::on_request())) {
        samples.push(Sample::healthy(name, Channel::Text, &text).after(&message, ""));
        samples.push(
            Sample::healthy(name, Channel::Text, &format!("Here:\n```\n{text}\n```\n")).after(&message, ""),
        );
        samples.push(Sample::healthy(name, Channel::Arguments, &as_arguments(&text)).after(&message, ""));
    }
    for (name, text) in healthy_structure::uniform() {
        samples.push(Sample::healthy(name, Channel::Arguments, &as_arguments(&text)));
        samples.push(Sample::healthy(name, Channel::Text, &text).on_retry(1));
    }
    for (name, _, text) in healthy_prose::on_request().into_iter().chain(healthy_structure::on_request()) {
        samples.push(Sample::healthy(name, Channel::Text, &text).on_retry(2));
    }
    for frames in [25, 40] {
        let frame = "  File \"/srv/tree.py\", line 31, in visit\n    return visit(node.left) + 1\n";
        samples.push(Sample::healthy("long traceback", Channel::Text, &frame.repeat(frames)).on_retry(2));
    }
    samples
}

pub(crate) fn looping() -> Vec<Sample> {
    let single = loops::cases()
        .into_iter()
        .map(|(name, within, text)| Sample::looping(name, Channel::Reasoning, within, &text));
    single.chain(swept_loops::samples()).collect()
}
