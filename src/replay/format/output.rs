//! What the model wrote in answer to one request, whether or not it was committed.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::part::Part;
use crate::detect::text::{Channel, Piece};
use crate::guard::Reply;
use crate::quote::{masked_part, one_line};

/// Many times the longest reply that a model may give. Past it, uncommitted chunks are only counted.
const CHUNK_UNITS_KEPT: usize = 4 << 20;
const PIECES_KEPT: usize = 1 << 19;
const ENDING_UNITS: usize = 60;

/// Where an event is in its log.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Position {
    pub(crate) seq: u64,
    pub(crate) time: u64,
}

#[derive(Debug)]
struct Stored {
    channel: Channel,
    call: u32,
    is_last: bool,
    range: Range<usize>,
    at: Position,
}

#[derive(Debug, Default)]
pub(crate) struct Output {
    /// By channel. A line break goes between blocks, outside every piece.
    units: [Vec<u16>; 3],
    pieces: Vec<Stored>,
    streamed: usize,
    has_calls: bool,
    /// The indices of the calls among its chunks.
    calls_begun: FxHashSet<u32>,
}

impl Output {
    /// The content of a committed message.
    pub(crate) fn of_blocks(blocks: &[Part], at: Position) -> Self {
        let mut output = Self::default();
        let mut has_block = [false; 3];
        for (block, channel) in blocks.iter().filter_map(|block| Some((block, block.channel()?))) {
            if std::mem::replace(&mut has_block[channel as usize], true) {
                output.units[channel as usize].push(u16::from(b'\n'));
            }
            output.add(channel, block, (output.pieces.len() as u32, true), at);
        }
        output.has_calls = has_block[Channel::Arguments as usize];
        output
    }

    pub(crate) fn add_chunks(&mut self, chunks: &Part, at: Position) {
        // The live guard keeps back the chunk that shows a call to be whole, if it cuts the reply for that call.
        if let Some(last) = self.pieces.last_mut().filter(|_| chunks.r#type == "finish") {
            last.is_last = true;
        }
        let call = chunks.index.unwrap_or(0);
        let is_last = chunks.r#type == "block-end" && self.calls_begun.contains(&call);
        let Some(channel) = chunks.channel().or(is_last.then_some(Channel::Arguments)) else { return };
        let is_full = self.streamed > CHUNK_UNITS_KEPT || self.pieces.len() >= PIECES_KEPT;
        self.calls_begun.extend((channel == Channel::Arguments && !is_full).then_some(call));
        self.add(channel, chunks, (call, is_last), at);
        if let Some(piece) = self.pieces.pop_if(|_| is_full) {
            self.units[channel as usize].truncate(piece.range.start);
        }
    }

    /// Adds the calls that were streamed. A reply that reaches the token limit is committed without them.
    pub(crate) fn add_dropped_calls(&mut self, streamed: &Self, at: Position) {
        let dropped = &streamed.units[Channel::Arguments as usize];
        if !self.has_calls && !dropped.is_empty() {
            self.units[Channel::Arguments as usize].clone_from(dropped);
            let calls = streamed.pieces.iter().filter(|piece| piece.channel == Channel::Arguments);
            self.pieces.extend(calls.map(|piece| Stored { range: piece.range.clone(), at, ..*piece }));
            self.streamed += dropped.len();
        }
    }

    fn add(&mut self, channel: Channel, part: &Part, (call, is_last): (u32, bool), at: Position) {
        let units = &mut self.units[channel as usize];
        let start = units.len();
        part.append_to(units);
        self.streamed += units.len() - start;
        self.pieces.push(Stored { channel, call, is_last, range: start..units.len(), at });
    }

    /// In the order in which they were streamed.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Piece<'_>, Position)> {
        self.pieces.iter().map(|&Stored { channel, call, is_last, ref range, at }| {
            (Piece { channel, call, units: &self.units[channel as usize][range.clone()], is_last }, at)
        })
    }

    /// The pieces of `channel`, one call after another, which is what a span's offsets count.
    pub(crate) fn channel(&self, channel: Channel) -> Vec<Piece<'_>> {
        let mut pieces: Vec<_> =
            self.pieces().map(|it| it.0).filter(|piece| piece.channel == channel).collect();
        pieces.sort_by_key(|piece| piece.call);
        pieces
    }

    /// How it ends, on one short line.
    pub(crate) fn ending(&self) -> String {
        let Some(last) = self.pieces.iter().rfind(|piece| !piece.range.is_empty()) else {
            return String::new();
        };
        let units = &self.units[last.channel as usize];
        one_line(&masked_part(units, units.len().saturating_sub(ENDING_UNITS)..units.len()), ENDING_UNITS + 1)
    }

    pub(crate) fn parts(&self) -> [&[u16]; 3] {
        self.units.each_ref().map(Vec::as_slice)
    }

    /// The units in all channels.
    pub(crate) fn streamed(&self) -> usize {
        self.streamed
    }

    pub(crate) fn calls(&self) -> usize {
        let calls = self.pieces.iter().filter(|piece| piece.channel == Channel::Arguments);
        if self.has_calls { calls.count() } else { 0 }
    }

    pub(crate) fn reply(&self) -> Reply<'_> {
        Reply {
            text: &self.units[Channel::Text as usize],
            reasoning: &self.units[Channel::Reasoning as usize],
            has_calls: self.has_calls,
        }
    }
}
