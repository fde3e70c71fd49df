//! The verdict on any text, lone surrogates included, is in bounds and the same under any chunking.
#![no_main]

use dsh_unloop::Policy;
use dsh_unloop::detect::text::{Channel, density};
use dsh_unloop::guard::{Guard, Reply};

/// A text, a unit after it, and how often both are repeated: a fuzzer is slow to find a loop by itself.
type Piece<'a> = (&'a str, Option<u16>, u8);

libfuzzer_sys::fuzz_target!(|input: (u8, u8, Vec<Piece>)| {
    let (channel, chunk, pieces) = input;
    let repeated = |&(text, unit, times): &Piece| {
        text.encode_utf16().chain(unit).collect::<Vec<_>>().repeat(times.into())
    };
    let text: Vec<u16> = pieces.iter().flat_map(repeated).take(50_000).collect();
    let channel = [Channel::Reasoning, Channel::Text, Channel::Arguments][usize::from(channel % 3)];
    let policy = Policy::default();
    let verdict = |size: usize| {
        let mut guard = Guard::default();
        text.chunks(size).find_map(|units| guard.stream(&policy, channel, units, 0))
    };

    let whole = verdict(usize::MAX);
    assert_eq!(whole, verdict(usize::from(chunk) + 1));
    assert!(
        whole
            .and_then(|incident| incident.span)
            .is_none_or(|at| at.onset <= at.offset && at.offset <= text.len())
    );
    assert!((0.0..=1.0).contains(&density(&text, 12)));
    Guard::default().reply(&policy, &Reply { text: &text, ..Reply::default() }, 0);
});
