//! The guard, its config and its journal, through the crate's public interface.

mod agent;
mod calls;
mod config;
mod context;
mod denial;
mod journal;
mod properties;
mod replies;
mod slash;
mod streams;
