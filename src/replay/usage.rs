//! What a request cost: as the log records it, or else estimated from the length of the text.

use serde::Deserialize;

use super::field::{Raw, read};
use super::output::Output;
pub(super) use crate::host::usage::Usage as RecordedUsage;
use crate::host::usage::tokens_in;

/// The rate of the host's own token meter.
const CHARACTERS_PER_TOKEN: u64 = 4;

pub(super) fn recorded(usage: Raw) -> Option<RecordedUsage> {
    read(usage).ok()?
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
        self.context_tokens += (characters as u64).div_ceil(CHARACTERS_PER_TOKEN);
    }

    pub(super) fn history_rewritten(&mut self) {
        self.context_tokens = 0;
    }

    /// A reply was committed.
    pub(super) fn committed(&mut self, recorded: Option<RecordedUsage>, output: &Output) -> Usage {
        let usage = self.usage(recorded, output);
        self.context_tokens = usage.tokens;
        usage
    }

    /// A reply was cut. No provider got to report on it, so what is `recorded` is the plugin's
    /// own estimate.
    pub(super) fn cut(&self, recorded: Option<RecordedUsage>, output: &Output) -> Usage {
        Usage { is_estimate: true, ..self.usage(recorded, output) }
    }

    /// With no record, a request that brought no output is taken to have cost nothing.
    pub(super) fn usage(&self, recorded: Option<RecordedUsage>, output: &Output) -> Usage {
        let recorded = recorded.filter(|usage| usage.total().is_some());
        let estimate = || output.parts().into_iter().map(tokens_in).sum();
        let output_tokens = recorded.map_or_else(estimate, |usage| usage.output_tokens.into());
        let estimate = if output.streamed() == 0 { 0 } else { self.context_tokens + output_tokens };
        Usage {
            tokens: recorded.and_then(RecordedUsage::total).unwrap_or(estimate),
            output_tokens,
            is_estimate: recorded.is_none(),
            headroom: self.output_limit.saturating_sub(output_tokens),
        }
    }
}
