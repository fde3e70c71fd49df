//! How much repetition the task calls for. A hundred labels and a flood look alike; only the request tells them apart.

mod counts;
mod lists;

/// How many of the latest tool results count as just read.
const RESULTS: usize = 4;
/// The most items that a tool result or a passing mention accounts for, unless the message asks for work on each.
const UNASKED_ITEMS: u32 = 200;
const MOST_ITEMS: u32 = 100_000;
const FOR_EACH: [&str; 6] = ["each ", "every ", " all ", "每", "逐", "所有"];

/// What was asked for and what the model has just read. It never needs a reset: a message replaces the
/// one before, and a result the oldest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    message: Request,
    goal: Request,
    /// The items of the latest results, newest first.
    read: [u32; RESULTS],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Request {
    asked: u32,
    listed: u32,
    mentioned: u32,
    is_for_each: bool,
}

impl Request {
    fn of(text: &str) -> Self {
        let ends = counts::ends_of(text);
        let mentioned = counts::mentioned(&ends).filter(|&count| count <= UNASKED_ITEMS).max().unwrap_or(0);
        let is_for_each = FOR_EACH.iter().any(|word| text.contains(word));
        let listed = lists::in_message(text) as u32;
        Self { asked: counts::requested(&ends), listed, mentioned, is_for_each }
    }
}

/// A count that was asked for, and an eighth more: models count badly.
fn with_margin(items: u32) -> u32 {
    items.min(MOST_ITEMS) * 9 / 8
}

impl Wanted {
    /// Takes a message that sets a task.
    pub fn message(&mut self, text: &str) {
        (self.message, self.goal) = (Request::of(text), Request::default());
    }

    /// Takes the objective of a goal, which holds beside the message.
    pub fn goal(&mut self, objective: &str) {
        self.goal = Request::of(objective);
    }

    /// Takes a tool result. It costs one vectorised pass over the text.
    pub fn result(&mut self, text: &str) {
        self.read.rotate_right(1);
        self.read[0] = lists::in_result(text) as u32;
    }

    /// The copies, items or runs that were plainly asked for.
    pub fn asked(&self) -> u32 {
        with_margin(self.message.asked.max(self.goal.asked))
    }

    /// The items of the longest list at hand, each of which may get a line.
    pub(super) fn listed(&self) -> u32 {
        let most = if self.message.is_for_each || self.goal.is_for_each { MOST_ITEMS } else { UNASKED_ITEMS };
        let read = self.read.into_iter().max().unwrap_or(0).min(most);
        with_margin(read.max(self.message.listed).max(self.goal.listed))
    }

    /// How often one line may occur in a reply that came to an end. That takes less to excuse than one that may not.
    pub fn occurrences(&self) -> u32 {
        self.asked().max(self.listed()).max(with_margin(self.message.mentioned.max(self.goal.mentioned)))
    }
}
