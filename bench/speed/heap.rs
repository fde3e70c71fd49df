//! Counts the bytes that one agent's guard holds, which a process's resident set is too noisy to show.
//! Prints table rows as JSON, for memory.js.

use std::alloc::System;

use dsh_unloop::Policy;
use dsh_unloop::guard::{Caller, Guard, Input, Reply};
use dsh_unloop::host::Source;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn held() -> usize {
    let stats = HEAP.stats();
    stats.bytes_allocated - stats.bytes_deallocated
}

/// An injected message, a reply and a call, each unlike any before.
fn step(guard: &mut Guard, policy: &Policy, number: u64) {
    let text: String = (0..6).map(|line| format!("Entry {number}, line {line}, is in order.\n")).collect();
    let source = Source { kind: "memory".into(), ..Source::default() };
    guard.input(policy, &Input { id: &number.to_string(), source: &source, blocks: &[&text] }, number);
    guard.request(policy, number);
    let units: Vec<u16> = text.encode_utf16().collect();
    guard.reply(policy, &Reply { text: &units, reasoning: &[], has_calls: true }, number);
    let call = Guard::read_call(policy, "read", &format!(r#"{{"file_path":"{number}.js"}}"#))
        .expect("a tracked tool");
    guard.before_call(policy, &call, Caller::Model, number);
    guard.after_call(policy, &call, Caller::Model, &text, false, number);
}

fn main() {
    let policy = Policy::default();
    let mut guard = Guard::default();
    let mut done = 0;
    let sizes = [10_000, 100_000, 1_000_000].map(|steps| {
        (done..steps).for_each(|number| step(&mut guard, &policy, number));
        done = steps;
        (steps, held())
    });
    // What stays is shared by all agents, such as compiled patterns.
    drop(guard);
    let shared = held();
    println!("{}", serde_json::json!(sizes.map(|(steps, bytes)| (steps, (bytes - shared) / 1000))));
}
