//! Drives a guard in the order that a host does, and keeps what it raises.

use dsh_unloop::Policy;
use dsh_unloop::config::Config;
use dsh_unloop::detect::text::Channel;
use dsh_unloop::guard::{Caller, Guard, Input, Reply, Verdict};
use dsh_unloop::host::Source;
use dsh_unloop::host::usage::Usage;
use dsh_unloop::incident::Action;
use serde_json::{Value, json};

pub(crate) fn utf16(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

pub(crate) fn policy(config: Value) -> Policy {
    Config::from_value(&config).unwrap().into()
}

/// A different word for every number, with no digit in it.
pub(crate) fn word(number: usize) -> String {
    let mixed = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (0..7).map(|place| char::from(b'a' + (mixed >> (place * 8 + 8)) as u8 % 26)).collect()
}

/// Healthy text of `words` words, different for every `seed`.
pub(crate) fn prose(seed: usize, words: usize) -> String {
    (0..words).map(|index| word(seed * 1_000_003 + index)).collect::<Vec<_>>().join(" ")
}

/// `length` characters drawn from `alphabet`, different for every `seed`.
pub(crate) fn drawn(seed: usize, alphabet: &str, length: usize) -> String {
    let draw = |place: usize| xxhash_rust::xxh3::xxh3_64(format!("{seed} {place}").as_bytes()) as usize;
    let alphabet: Vec<char> = alphabet.chars().collect();
    (0..length).map(|place| alphabet[draw(place) % alphabet.len()]).collect()
}

pub(crate) fn hex(seed: usize, length: usize) -> String {
    drawn(seed, "0123456789abcdef", length)
}

pub(crate) fn uuid(seed: usize) -> String {
    [8, 4, 4, 4, 12]
        .iter()
        .zip(0..)
        .map(|(&length, part)| hex(seed * 5 + part, length))
        .collect::<Vec<_>>()
        .join("-")
}

/// One round of work, given its number.
pub(crate) type Work<'a> = &'a dyn Fn(&mut Agent, usize) -> bool;

/// Asserts that each of `loops` is stopped within `requests`, with no config, although it ignores every notice.
#[track_caller]
pub(crate) fn assert_stopped(requests: usize, loops: &[Work]) {
    let late = loops.iter().enumerate().flat_map(|(index, work)| {
        [0, 1000, 77_000].into_iter().filter_map(move |seed| {
            let mut agent = Agent::new();
            agent.times(400, |agent, round| agent.stopped_at().is_none() && work(agent, seed + round));
            let sent = agent.stopped_at().map(|at| at - 1);
            sent.is_none_or(|sent| sent > requests).then(|| format!("loop {index}, seed {seed}: {sent:?}"))
        })
    });
    assert_eq!(late.collect::<Vec<_>>(), NOTHING);
}

/// Asserts that each of `loops` is slowed within `requests`, and stopped in the end.
#[track_caller]
pub(crate) fn assert_slowed(requests: usize, loops: &[Work]) {
    for (index, work) in loops.iter().enumerate() {
        let mut agent = Agent::new();
        agent.times(1200, |agent, round| agent.stopped_at().is_none() && work(agent, round));
        let is_hold = |found: &Verdict| matches!(found.action, Action::Wait | Action::Stop);
        let held = agent.incidents.iter().find(|(_, found)| is_hold(found)).map(|&(at, _)| at - 1);
        assert!(
            held.is_some_and(|at| at <= requests) && agent.stopped_at().is_some(),
            "loop {index}: {held:?}"
        );
    }
}

/// Asserts that `rounds` of each of `works` raise nothing but a wait, in deny mode.
#[track_caller]
pub(crate) fn assert_left_alone(rounds: usize, works: &[Work]) {
    let alarms = works.iter().enumerate().filter_map(|(index, work)| {
        let log = Agent::with(json!({ "mode": "deny" })).times(rounds, work).alarms();
        Some(format!("work {index}: {}", log.first()?))
    });
    assert_eq!(alarms.collect::<Vec<_>>(), NOTHING);
}

pub(crate) struct Agent {
    pub(crate) guard: Guard,
    pub(crate) policy: Policy,
    pub(crate) now: u64,
    /// How long each call takes.
    pub(crate) call_ms: u64,
    /// Whether its clock stands still during a pause.
    pub(crate) skips_pauses: bool,
    /// Calls and replies so far.
    pub(crate) events: usize,
    /// Each incident, with the number of the call or reply at which it was raised.
    pub(crate) incidents: Vec<(usize, Verdict)>,
    /// The notices about text that reached the model.
    pub(crate) delivered: Vec<Verdict>,
}

impl Agent {
    pub(crate) fn new() -> Self {
        Self::with(json!({}))
    }

    pub(crate) fn with(config: Value) -> Self {
        let (guard, policy) = (Guard::default(), policy(config));
        let mut agent = Self {
            guard,
            policy,
            now: 0,
            call_ms: 0,
            skips_pauses: false,
            events: 0,
            incidents: vec![],
            delivered: vec![],
        };
        agent.hear("Please do the task.");
        agent
    }

    fn keep(&mut self, incident: Option<Verdict>) -> Option<Action> {
        let action = incident.as_ref().map(|incident| incident.action);
        self.incidents.extend(incident.map(|incident| (self.events, incident)));
        action
    }

    /// Every incident so far, as "NUMBER KIND ACTION".
    pub(crate) fn log(&self) -> Vec<String> {
        self.incidents.iter().map(|(at, found)| format!("{at} {} {}", found.kind, found.action)).collect()
    }

    /// As [`log`](Self::log), without the waits, which do no harm.
    pub(crate) fn alarms(&self) -> Vec<String> {
        self.log().into_iter().filter(|line| !line.ends_with("wait")).collect()
    }

    /// The number of the call or reply whose request was the first to be stopped.
    pub(crate) fn stopped_at(&self) -> Option<usize> {
        self.incidents.iter().find(|(_, found)| found.action == Action::Stop).map(|&(at, _)| at)
    }

    /// Makes each later call take `ms`.
    pub(crate) fn taking(&mut self, ms: u64) -> &mut Self {
        self.call_ms = ms;
        self
    }

    pub(crate) fn message(&self, index: usize) -> &str {
        &self.incidents[index].1.message
    }

    pub(crate) fn receive(&mut self, kind: &str, id: &str, blocks: &[&str]) {
        let source = Source { kind: kind.into(), ..Source::default() };
        let incident = self.guard.input(&self.policy, &Input { id, source: &source, blocks }, self.now);
        self.keep(incident);
    }

    pub(crate) fn hear(&mut self, text: &str) {
        self.receive("user", "", &[text]);
    }

    /// Starts a step, and tells whether its request goes out.
    pub(crate) fn step(&mut self) -> bool {
        self.now += 1000;
        let wait = self.guard.before_step(&self.policy, self.now);
        self.now += wait
            .as_ref()
            .filter(|wait| wait.acted && !self.skips_pauses)
            .and_then(|wait| wait.wait_ms)
            .unwrap_or(0);
        self.keep(wait);
        self.delivered.extend(self.guard.take_notice(&self.policy, true));
        let stop = self.guard.request(&self.policy, self.now);
        self.keep(stop).is_none()
    }

    /// The provider reports the `tokens` of the latest request.
    pub(crate) fn used(&mut self, tokens: u32) {
        self.guard.usage(Usage { input_tokens: tokens, ..Usage::default() }, [&[]; 3], self.now);
    }

    /// Streams `text` in a step of its own, and returns the verdict.
    pub(crate) fn stream(&mut self, channel: Channel, text: &str) -> Option<Action> {
        self.events += 1;
        self.step();
        let verdict = self.guard.stream(&self.policy, channel, &utf16(text), self.now);
        if verdict.as_ref().is_some_and(|verdict| verdict.acted) {
            self.guard.cut_usage([&[], &utf16(text), &[]]);
        }
        self.keep(verdict)
    }

    pub(crate) fn commit(&mut self, text: &str, reasoning: &str, has_calls: bool) {
        let incident = self.guard.reply(
            &self.policy,
            &Reply { text: &utf16(text), reasoning: &utf16(reasoning), has_calls },
            self.now,
        );
        self.keep(incident);
    }

    /// A step that ends its turn with `text`.
    pub(crate) fn say(&mut self, text: &str) {
        self.events += 1;
        if self.step() {
            self.commit(text, "", false);
        }
    }

    /// A step whose calls, each a tool, its arguments and its result, all start before any returns.
    /// Tells how many ran.
    pub(crate) fn batch(&mut self, calls: &[(&str, String, &str)]) -> usize {
        self.events += 1;
        if !self.step() {
            return 0;
        }
        self.commit("", "", true);
        let mut running = Vec::new();
        for (tool, arguments, result) in calls {
            let Some(call) = Guard::read_call(&self.policy, tool, arguments) else { continue };
            let refusal = self.guard.before_call(&self.policy, &call, Caller::Model, self.now);
            if self.keep(refusal).is_none() {
                running.push((call, result));
            }
        }
        self.now += self.call_ms;
        for (call, result) in &running {
            let notice = self.guard.after_call(
                &self.policy,
                call,
                Caller::Model,
                result,
                result.starts_with("Error: "),
                self.now,
            );
            self.keep(notice);
        }
        running.len()
    }

    /// A step with one call. Tells whether it ran.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value, result: &str) -> bool {
        self.batch(&[(tool, arguments.to_string(), result)]) == 1
    }

    pub(crate) fn bash(&mut self, command: &str, result: &str) -> bool {
        self.call("bash", json!({ "command": command }), result)
    }

    pub(crate) fn read(&mut self, path: &str) -> bool {
        self.call("read", json!({ "file_path": path }), &format!("the text of {path}"))
    }

    /// An edit that has not been made before.
    pub(crate) fn edit(&mut self) -> bool {
        self.call(
            "edit",
            json!({ "file_path": "a.rs", "new_string": word(self.events) }),
            "The file has been updated.",
        )
    }

    pub(crate) fn times(
        &mut self,
        count: usize,
        mut work: impl FnMut(&mut Self, usize) -> bool,
    ) -> &mut Self {
        (0..count).for_each(|round| _ = work(self, round));
        self
    }
}

pub(crate) const NOTHING: [&str; 0] = [];
