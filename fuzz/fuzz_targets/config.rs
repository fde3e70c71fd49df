//! Any config is refused in plain text, or is stable and drives a guard without a panic.
#![no_main]

use dsh_unloop::Policy;
use dsh_unloop::config::Config;
use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::{Caller, Guard, Reply};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|entries: Vec<(u8, &str)>| {
    // Real keys, picked by number, so that the fuzzer spends its time on the values.
    let keys: Vec<_> = Config::keys().collect();
    let entry = |&(key, text): &(u8, &str)| {
        let key = keys.get(usize::from(key) % (keys.len() + 1)).unwrap_or(&text);
        (key.to_string(), serde_json::from_str(text).unwrap_or_else(|_| json!(text)))
    };
    match Config::from_value(&Value::Object(entries.iter().map(entry).collect())) {
        Ok(config) => {
            assert_eq!(Config::from_value(&json!(config)).map(|again| json!(again)), Ok(json!(config)));
            guard_a_loop(&config.into());
        }
        Err(problems) => {
            assert!(problems.0.iter().all(|problem| !problem.message.contains(char::is_control)))
        }
    }
});

fn guard_a_loop(policy: &Policy) {
    let text: Vec<u16> = "Once more.\n".repeat(20).encode_utf16().collect();
    let mut guard = Guard::default();
    for step in 0..12 {
        guard.request(policy, 0);
        guard.stream(policy, Channel::Text, &text, 0);
        guard.reply(policy, &Reply { text: &text, reasoning: &[], has_calls: step < 8 }, 0);
        if let Some(call) = Guard::read_call(policy, ["bash", "job_list"][step % 2], "{}") {
            guard.before_call(policy, &call, Caller::Model, 0);
            guard.after_call(policy, &call, Caller::Model, "no", true, 0);
        }
    }
}
