//! The text detectors, through their public interface.

mod density;
mod healthy_prose;
mod healthy_structure;
mod loops;
mod notices;
mod parallel_calls;
mod sample;
mod stream;
mod swept_healthy;
mod swept_loops;
mod wanted;
mod writer;

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
