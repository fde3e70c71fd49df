//! The guard, its config and its journal, through the crate's public interface.

mod agent;
mod calls;
mod command;
mod config;
mod context;
mod denial;
mod journal;
mod properties;
mod replies;
mod streams;
