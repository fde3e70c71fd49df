//! What a call can add, and how much it weighs if that is little.

/// What one call added to what the agent knows or has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// A new result, or a change to the world.
    New,
    /// One of the runs that the person asked for.
    Requested,
    /// It tells nothing either way.
    Undecided,
    /// A new call with an answer heard before: one more search that finds nothing, or a check after a change.
    Slight,
    /// A call made before, with a result it gave before.
    Repeat,
    /// An earlier call in other words, with the same answer.
    Reworded,
    /// The next page, after the last one with content.
    PastTheEnd,
    /// Text that was saved before, under another name.
    Copy,
    /// One more download, while many before it have not been looked at.
    Unread,
    /// Different arguments, and a failure seen before.
    SameFailure,
    /// A failure seen before, but from before a change, or alike only apart from what it quotes.
    SimilarFailure,
    /// Lines that were read before.
    Reread,
    /// A command that does nothing, in words used before.
    NoOp,
}

/// Why a run of calls brought nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    /// Earlier calls or answers, in no fixed order.
    Repeats,
    /// Varied arguments with the same failure.
    SameFailure,
    /// Reading what was read.
    Rereading,
    /// Commands that do nothing.
    NoOps,
    /// One text under several names.
    Copies,
    /// Downloads that nothing reads.
    Unread,
}

impl Novelty {
    /// Searching and probing are healthy for a while, so it takes several such calls to weigh as one.
    pub(super) fn weight(self) -> f64 {
        match self {
            Self::New | Self::Requested | Self::Undecided => 0.0,
            Self::Slight | Self::Unread => 1.0 / 6.0,
            Self::SimilarFailure | Self::Reworded | Self::PastTheEnd | Self::Copy => 1.0 / 2.0,
            Self::Repeat | Self::SameFailure | Self::Reread | Self::NoOp => 1.0,
        }
    }

    pub(super) fn stall(self) -> Stall {
        match self {
            Self::SameFailure | Self::SimilarFailure => Stall::SameFailure,
            Self::Reread => Stall::Rereading,
            Self::NoOp => Stall::NoOps,
            Self::Copy => Stall::Copies,
            Self::Unread => Stall::Unread,
            _ => Stall::Repeats,
        }
    }

    /// What it means, for the debug log.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::New => "progress, with a new result or a change",
            Self::Requested => "one of the runs that were asked for",
            Self::Undecided => "neither progress nor repetition",
            Self::Slight => "a reasonable try, but its answer adds next to nothing",
            Self::Repeat => "the same call with the same result",
            Self::Reworded => "an earlier call in other words, with the same answer",
            Self::PastTheEnd => "another page past the end",
            Self::Copy => "text saved before, under a new name",
            Self::Unread => "one more download, with none looked at",
            Self::SameFailure => "other arguments, the same failure",
            Self::SimilarFailure => "a failure like earlier ones",
            Self::Reread => "lines that were read before",
            Self::NoOp => "a command that does nothing",
        }
    }
}
