//! A whole reply: its reasoning, its text, each of its calls, and the series of those calls.

use hashlink::LruCache;
use rustc_hash::FxHashMap;

use super::{Channel, Leeway, Runaway, StreamDetector, WORDING};
use crate::detect::hash::mix;
use crate::quote::masked_part;

/// How many calls are searched for loops at once, if a provider interleaves them.
const CALLS_READ: usize = 16;
/// A call floods once it has been made this often: different tools may be given the same arguments.
const FLOODS_FROM: u32 = 4;
/// So many of those cut a reply, if no new call comes between. A long call counts once for every so many characters.
const FLOOD: (usize, usize) = (32, 128);
/// So many calls cut a reply even if they differ, and no request allows more than the second.
const MOST_CALLS: (usize, usize) = (1000, 10_000);
const REPEATED_CALLS: &str = "calls that have been made before";

/// A piece of a reply.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    /// The part that it belongs to.
    pub channel: Channel,
    /// For arguments, the index by which the host tells their call from the others.
    pub call: u32,
    /// Its text. A call begins with its first piece, even an empty one.
    pub units: &'a [u16],
    /// Whether it ends its call. Some providers say so only at the end of the reply.
    pub is_last: bool,
}

/// The arguments of one call, as far as they have come.
#[derive(Clone, Copy, Debug, Default)]
struct Call {
    length: usize,
    /// Of all but the blanks.
    hash: u64,
    ends_in_brace: bool,
    /// By the provider, or by the start of the next call after its brace.
    is_ended: bool,
}

/// Judges one reply. Calls are taken in the order in which they began, however their pieces arrive.
#[derive(Debug)]
pub struct ReplyDetector {
    leeway: Leeway,
    /// For the reasoning and the text.
    prose: [Option<StreamDetector>; 2],
    calls: Vec<Call>,
    /// Each call's place in `calls`, by its index.
    places: FxHashMap<u32, usize>,
    /// By place: where in the call the detector began, and the detector.
    arguments: LruCache<usize, (usize, StreamDetector)>,
    /// How many calls have been counted, and how often each.
    counted: usize,
    times: FxHashMap<u64, u32>,
    /// The place after the last call that was new, and the flood since.
    flood: (usize, usize),
}

impl ReplyDetector {
    /// A detector that has read nothing.
    pub fn new(leeway: Leeway) -> Self {
        let (prose, calls, places, times) = Default::default();
        let arguments = LruCache::new(CALLS_READ);
        Self { leeway, prose, calls, places, arguments, counted: 0, times, flood: (0, 0) }
    }

    /// Whether the reply has got past its reasoning.
    pub fn has_output(&self) -> bool {
        self.prose[Channel::Text as usize].is_some() || !self.calls.is_empty()
    }

    /// Reads the next piece. A detector that has given a verdict is spent.
    pub fn push(&mut self, piece: Piece) -> Option<Runaway> {
        let Piece { channel, call, units, is_last } = piece;
        let leeway = self.leeway;
        let new = || StreamDetector::new(channel, leeway);
        if let Some(detector) = self.prose.get_mut(channel as usize) {
            return if units.is_empty() { None } else { detector.get_or_insert_with(new).push(units) };
        }
        let place = *self.places.entry(call).or_insert(self.calls.len());
        if place == self.calls.len() {
            if place >= leeway.scaled(MOST_CALLS.0).max((leeway.wanted.asked() as usize).min(MOST_CALLS.1)) {
                return Some(self.verdict_on_calls(0, place - 1, "more calls than one reply can use"));
            }
            self.calls.last_mut().into_iter().for_each(|last| last.is_ended |= last.ends_in_brace);
            self.calls.push(Call::default());
        }
        let (before, call) = (self.calls[place].length, &mut self.calls[place]);
        (call.length, call.is_ended) = (before + units.len(), call.is_ended || is_last);
        for &unit in units.iter().filter(|&&unit| unit > 0x20) {
            (call.hash, call.ends_in_brace) = (mix(call.hash, unit.into()), unit == u16::from(b'}'));
        }
        if !units.is_empty() {
            if !self.arguments.contains_key(&place) {
                self.arguments.insert(place, (before, new()));
            }
            let (missed, detector) = self.arguments.get_mut(&place)?;
            if let (missed, Some(found)) = (*missed, detector.push(units)) {
                let start = self.start_of(place) + missed;
                let [onset, offset, sound_end] =
                    [found.onset, found.offset, found.sound_end].map(|at| start + at);
                return Some(Runaway { onset, offset, sound_end, ..found });
            }
        }
        self.count_calls()
    }

    /// How near the text of `piece` is to a verdict, in percent, and on what.
    pub(super) fn evidence(&mut self, piece: &Piece) -> (u32, &'static str) {
        let detector = match self.prose.get_mut(piece.channel as usize) {
            Some(detector) => detector.as_mut(),
            None => {
                self.places.get(&piece.call).and_then(|at| self.arguments.peek_mut(at)).map(|it| &mut it.1)
            }
        };
        let flood = self.flood.1 * 100 / (self.leeway.scaled(FLOOD.0) * FLOOD.1);
        detector.map(StreamDetector::evidence).unwrap_or_default().max((flood as u32, REPEATED_CALLS))
    }

    fn count_calls(&mut self) -> Option<Runaway> {
        while let Some(call) = self.calls.get(self.counted).filter(|call| call.is_ended) {
            self.counted += 1;
            let times = self.times.entry(call.hash).or_default();
            *times += 1;
            if *times == 1 {
                self.flood = (self.counted, 0);
            } else if *times > FLOODS_FROM {
                self.flood.1 += call.length.max(FLOOD.1);
            }
            if self.flood.1 >= self.leeway.scaled(FLOOD.0) * FLOOD.1 && *times > self.leeway.wanted.asked() {
                return Some(self.verdict_on_calls(self.flood.0, self.counted - 1, REPEATED_CALLS));
            }
        }
        None
    }

    fn start_of(&self, place: usize) -> usize {
        self.calls[..place].iter().map(|call| call.length).sum()
    }

    fn verdict_on_calls(&self, first: usize, last: usize, finding: &'static str) -> Runaway {
        let text = self.arguments.peek(&last).map_or(&[][..], |(_, detector)| &detector.tail);
        let length = text.len().min(WORDING);
        Runaway {
            onset: self.start_of(first),
            offset: self.start_of(last + 1),
            sound_end: self.start_of(first.saturating_sub(1)),
            sample: masked_part(text, 0..length),
            wording: text[..length].to_vec(),
            finding,
        }
    }
}
