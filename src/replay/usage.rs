//! What a request cost: as the log records it, or else estimated from the length of the text.

use serde::Deserialize;

use super::field::{Raw, read};

/// The rate of the host's own token meter.
const CHARACTERS_PER_TOKEN: u64 = 4;

fn tokens_in(characters: usize) -> u64 {
    (characters as u64).div_ceil(CHARACTERS_PER_TOKEN)
}

/// The `usage` of a reply. Cached input is not part of `input_tokens`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RecordedUsage {
    input_tokens: u32,
    cache_read_tokens: u32,
    cache_write_tokens: u32,
    output_tokens: u32,
    total_tokens: Option<u32>,
}

impl RecordedUsage {
    pub(super) fn read(usage: Raw) -> Option<Self> {
        read(usage).ok()?
    }

    fn total(self) -> u64 {
        let parts = [self.input_tokens, self.cache_read_tokens, self.cache_write_tokens, self.output_tokens];
        self.total_tokens.map_or(parts.into_iter().map(u64::from).sum(), u64::from)
    }
}

/// The tokens of one request.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    /// Input, cached input and output together.
    pub(super) tokens: u64,
    pub(super) output_tokens: u64,
    pub(super) is_estimate: bool,
    /// How much more output the request allowed, if the log says.
    pub(super) headroom: u64,
}

/// Follows the size of what each request sends.
#[derive(Debug, Default)]
pub(super) struct TokenCounter {
    context_tokens: u64,
    output_limit: u64,
}

impl TokenCounter {
    /// Takes the `header` of a `request/header` event.
    pub(super) fn read_limit(&mut self, header: Raw) {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Limits {
            config: Option<Box<Limits>>,
            max_tokens: u32,
        }
        let config = read::<Limits>(header).ok().and_then(|header| header.config);
        self.output_limit = config.map_or(0, |config| config.max_tokens.into());
    }

    /// A message or a result of this length has joined the history.
    pub(super) fn add_text(&mut self, characters: usize) {
        self.context_tokens += tokens_in(characters);
    }

    pub(super) fn history_rewritten(&mut self) {
        self.context_tokens = 0;
    }

    /// A reply of this length was committed.
    pub(super) fn committed(&mut self, recorded: Option<RecordedUsage>, characters: usize) -> Usage {
        let usage = self.usage(recorded, characters);
        self.context_tokens = usage.tokens;
        usage
    }

    /// A reply of this length was cut. No provider got to report on it, so what is `recorded` is the plugin's
    /// own estimate.
    pub(super) fn cut(&self, recorded: Option<RecordedUsage>, characters: usize) -> Usage {
        Usage { is_estimate: true, ..self.usage(recorded, characters) }
    }

    /// For a reply of this length. With no record, a request that brought no output is taken to have cost nothing.
    pub(super) fn usage(&self, recorded: Option<RecordedUsage>, characters: usize) -> Usage {
        let output_tokens = recorded.map_or(tokens_in(characters), |usage| usage.output_tokens.into());
        let estimate = if characters == 0 { 0 } else { self.context_tokens + output_tokens };
        Usage {
            tokens: recorded.map_or(estimate, RecordedUsage::total),
            output_tokens,
            is_estimate: recorded.is_none(),
            headroom: self.output_limit.saturating_sub(output_tokens),
        }
    }
}
