//! What a request cost, as a provider reports it or else by estimate.

use serde::{Deserialize, Serialize};

/// Tokenizers give about this many tokens for a character of ASCII, and at most one for any other.
const TOKENS_PER_ASCII: f64 = 0.3;

/// The host's `usage` of a reply. Cached input is not part of `input_tokens`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[expect(missing_docs, reason = "the fields are the host's")]
pub struct Usage {
    pub input_tokens: u32,
    pub cache_read_tokens: u32,
    pub cache_write_tokens: u32,
    pub output_tokens: u32,
    pub total_tokens: u32,
}

impl Usage {
    /// Input, cached input and output together, unless the provider did not say: that arrives as zeros.
    pub fn total(self) -> Option<u64> {
        let input: u64 =
            [self.input_tokens, self.cache_read_tokens, self.cache_write_tokens].map(u64::from).iter().sum();
        let total = (input + u64::from(self.output_tokens)).max(self.total_tokens.into());
        (total > self.output_tokens.into()).then_some(total)
    }

    /// An estimate for the request after this one. What this one held is cached, if the provider has a cache.
    pub fn followed_by(self, prompt_tokens: u64, output_tokens: u64) -> Self {
        let cached = self.total().filter(|_| self.cache_read_tokens > 0).unwrap_or(0).min(prompt_tokens);
        let [input_tokens, cache_read_tokens, output_tokens, total_tokens] =
            [prompt_tokens - cached, cached, output_tokens, prompt_tokens + output_tokens]
                .map(|tokens| tokens.try_into().unwrap_or(u32::MAX));
        Self { input_tokens, cache_read_tokens, cache_write_tokens: 0, output_tokens, total_tokens }
    }
}

/// An estimate of the tokens in `text`.
pub fn tokens_in(text: &[u16]) -> u64 {
    let ascii = text.iter().map(|&unit| u32::from(unit < 0x80)).sum::<u32>() as usize;
    estimate(ascii, text.len() - ascii)
}

/// As [`tokens_in`].
pub fn tokens_in_utf8(text: &str) -> u64 {
    let characters = text.chars().count();
    // Nearly every other character that matters here takes three bytes.
    let others = ((text.len() - characters) / 2).min(characters);
    estimate(characters - others, others)
}

/// The tokens that a character of text like `sample` takes.
pub fn tokens_per_unit(sample: &[u16]) -> f64 {
    (tokens_in(sample) as f64 / sample.len().max(1) as f64).max(TOKENS_PER_ASCII)
}

fn estimate(ascii: usize, others: usize) -> u64 {
    (ascii as f64 * TOKENS_PER_ASCII).ceil() as u64 + others as u64
}
