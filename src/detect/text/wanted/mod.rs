//! How much repetition the task calls for. A hundred labels and a flood look alike; only the request tells them apart.

mod counts;
mod lists;

use super::Channel;

/// How many of the latest tool results count as just read.
const RESULTS: usize = 4;
/// The most items that a tool result accounts for when the message does not ask for work on each.
const UNASKED_ITEMS: u32 = 200;
/// The most bytes of a message that are taken for text to be copied.
const LONGEST_COPY: usize = 2000;

/// What the person asked for and what the model has just read. It never needs a reset: a message replaces the
/// one before, and a result the oldest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// The largest count in the message.
    count: u32,
    /// The length of the message in bytes. What is to be copied may be all of it.
    copy_size: u32,
    /// The longest list in the message.
    listed: u32,
    asks_for_each: bool,
    /// The items of the latest results, newest first.
    read: [u32; RESULTS],
}

impl Wanted {
    /// Takes the text blocks of a message that sets a task.
    pub fn message(&mut self, blocks: &[impl AsRef<str>]) {
        *self = Self { read: self.read, ..Self::default() };
        for text in blocks.iter().map(AsRef::as_ref) {
            let request = counts::read(text);
            self.count = self.count.max(request.count);
            self.copy_size = self.copy_size.max(text.len().min(LONGEST_COPY) as u32);
            self.listed = self.listed.max(lists::in_message(text));
            self.asks_for_each |= request.is_for_each;
        }
    }

    /// Takes a tool result. It costs one vectorised pass over the text.
    pub fn result(&mut self, text: &str) {
        self.read.rotate_right(1);
        self.read[0] = lists::in_result(text);
    }

    /// What the message's count alone calls for.
    pub(super) fn without_lists(self) -> Self {
        Self { count: self.count, copy_size: self.copy_size, ..Self::default() }
    }

    /// How many letters one copy may have, if the message holds what is to be copied.
    pub(super) fn copy_size(&self) -> u32 {
        if self.count >= self.listed.max(self.read.into_iter().max().unwrap_or(0)) {
            self.copy_size
        } else {
            0
        }
    }

    /// How often one line may occur in `channel`, a margin included. It is 0 if nothing was asked for.
    pub fn times(&self, channel: Channel) -> u32 {
        let read = self.read.into_iter().max().unwrap_or(0);
        let items =
            self.count.max(self.listed).max(if self.asks_for_each { read } else { read.min(UNASKED_ITEMS) });
        // Models count badly.
        let times = items.saturating_add(items / 8);
        if channel == Channel::Reasoning { times / 2 } else { times }
    }
}
