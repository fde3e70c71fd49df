//! Every weight and limit of the stream detector.

/// A size in letters counts a Chinese character as three. `npm run bench:fit` measures what each field is worth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// The letters in a run of known segments that cut prose.
    pub prose_run: f32,
    /// The same for code and for symbols.
    pub code_run: f32,
    /// The same for tables and numbers, and for whole calls.
    pub data_run: f32,
    /// The same within the arguments of a call, which may hold any file.
    pub file_run: f32,
    /// The highest that a preset takes any of these.
    pub longest_run: f32,
    /// The share of such a run, at its end, that must repeat the run itself.
    pub cycle_share: f32,
    /// The most that the item of a numbered list adds to a run, so that a month of entries passes at any length.
    pub numbered: f32,
    /// So many letters of segments that occur for the second time, in their old order, show a text being copied.
    pub copy: f32,
    /// The least distance between a text and such a copy, in letters. A nearer one may well start a loop.
    pub draft: f32,

    /// The rehash score that cuts. A letter of prose in a repeated passage adds 1.
    pub rehash_limit: f32,
    /// What each character before the repetition adds to that limit. Long reasoning often returns to a point and
    /// then moves on, and has more to lose by a cut.
    pub rehash_growth: f32,
    /// What such a letter adds in a series of lines that are new or have a number.
    pub repeated_case: f32,
    /// What a letter in a passage that has not occurred before takes off.
    pub unseen: f32,
    /// What each segment takes off, since short entries repeat by nature.
    pub segment: f32,
    /// What a heading with a new word takes off, so that one section's boilerplate is not added to the next one's.
    pub topic: f32,
    /// The share of the limit that the score can reach while new words or headings come between the copies.
    pub suspicion: f32,

    /// For how many letters a word that has occurred is no news.
    pub word_memory: f32,
    /// The widest gap between worn phrases, in letters, that is a template's slot and so no news.
    pub slot: f32,
    /// What a letter of news takes off the two stale scores. Every character adds 1.
    pub news: f32,
    /// What a letter of prose adds if its segment has a counter, or runs on without punctuation.
    pub mechanical: f32,
    /// The stale score that cuts prose.
    pub prose_limit: f32,
    /// The stale score that cuts anything.
    pub any_limit: f32,

    /// How many letters of repetition each wanted item accounts for.
    pub item_size: f32,
    /// The longest cycle, in characters, that a list accounts for. A longer one needs a count.
    pub list_cycle: f32,
    /// What each doubtful cut multiplies the limits by.
    pub retry_room: f32,
    /// The highest that retries take a limit.
    pub retry_ceiling: f32,
}

impl Params {
    /// What the plugin runs with.
    pub const DEFAULT: Self = Self {
        prose_run: 650.0,
        code_run: 1800.0,
        data_run: 5000.0,
        file_run: 12_000.0,
        longest_run: 15_000.0,
        cycle_share: 0.15,
        numbered: 22.0,
        copy: 400.0,
        draft: 1500.0,
        rehash_limit: 320.0,
        rehash_growth: 0.01,
        repeated_case: 0.28,
        unseen: 0.3,
        segment: 10.0,
        topic: 600.0,
        suspicion: 0.97,
        word_memory: 2000.0,
        slot: 12.0,
        news: 20.0,
        mechanical: 2.2,
        prose_limit: 7000.0,
        any_limit: 56_000.0,
        item_size: 400.0,
        list_cycle: 160.0,
        retry_room: 10.0,
        retry_ceiling: 115_000.0,
    };
}
