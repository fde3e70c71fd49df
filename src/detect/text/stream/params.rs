//! Every weight and limit of the stream detector.

/// Sizes are in letters, of which a Chinese character is three. `npm run bench:fit` measures what each is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// For how long a word that has occurred is no news.
    pub word_memory: f32,
    /// The widest gap between worn phrases that is a template's slot, and so no news.
    pub slot: f32,
    /// What a letter of news takes off the two stale scores. Every character adds 1.
    pub news: f32,
    /// The stale score that cuts prose.
    pub prose_limit: f32,
    /// The stale score that cuts anything.
    pub any_limit: f32,

    /// The length of a run of known segments that cuts prose.
    pub prose_run: f32,
    /// The same for code and for symbols.
    pub code_run: f32,
    /// The same for tables and numbers, and for whole calls.
    pub data_run: f32,
    /// The same within the arguments of a call, which may hold any file.
    pub file_run: f32,
    /// The share of such a run, at its end, that must repeat the run itself.
    pub cycle_share: f32,
    /// What a letter adds to the run if its segment is the item of a numbered list.
    pub numbered: f32,

    /// The score that cuts prose which rehashes itself. A letter in a worn phrase adds 1.
    pub rehash_limit: f32,
    /// What a letter adds instead if its segment has come back with no progress since it last occurred.
    pub stuck: f32,
    /// What a letter in no worn phrase takes off.
    pub unworn: f32,
    /// What a segment with a word or a number that the text has not had before takes off.
    pub progress: f32,
    /// What the limit is multiplied by in reasoning, where going over the same ground is part of the work.
    pub reasoning: f32,

    /// How much repetition each wanted item accounts for, at most.
    pub item_size: f32,
    /// What each doubtful cut multiplies the limits by.
    pub retry_room: f32,
    /// The highest that retries take a limit.
    pub retry_ceiling: f32,
}

impl Params {
    /// What the plugin runs with.
    pub const DEFAULT: Self = Self {
        word_memory: 2000.0,
        slot: 12.0,
        news: 14.0,
        prose_limit: 7400.0,
        any_limit: 56_000.0,
        prose_run: 500.0,
        code_run: 1800.0,
        data_run: 5000.0,
        file_run: 12_000.0,
        cycle_share: 0.25,
        numbered: 0.6,
        rehash_limit: 2500.0,
        stuck: 1.0,
        unworn: 4.0,
        progress: 40.0,
        reasoning: 1.4,
        item_size: 400.0,
        retry_room: 8.0,
        retry_ceiling: 108_000.0,
    };
}
