//! The guard, its config and its journal, through the crate's public interface.

mod agent;
mod budgets;
mod calls;
mod config;
mod context;
mod denial;
mod disguises;
mod endings;
mod folds;
mod healthy;
mod journal;
mod kinds;
mod lists;
mod long_runs;
mod loops;
mod properties;
mod replies;
mod retries;
mod rounds;
mod secrets;
mod slash;
mod streams;
mod subagents;
mod waiting;
