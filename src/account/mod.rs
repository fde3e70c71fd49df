//! The one account of what happened, which Chat, `/unloop`, the journal and the command line all tell.
//!
//! An [`Incident`](incident::Incident) is one finding. A [`Loop`] is one stretch of repetition, however many
//! incidents it drew, and the [`Tracker`] builds it from an agent's events, live and in a replay alike.
//! A [`Task`] is a session as a whole.

pub mod incident;
pub mod journal;
mod pieces;
mod record;
mod task;
mod tracker;
mod words;

pub use pieces::Pieces;
pub use record::{Actions, Cost, Ending, Loop, Outcome, OutcomeCounts, Outcomes, Tally, Totals, join_echoes};
pub use task::{Task, TaskEnd};
pub use tracker::{Settled, Tracker, Update};
pub use words::{Words, count};
