//! What to set, going only by what the logs show.

use super::results::Results;
use dsh_unloop::account::{Cost, Ending, Loop, Words, count};
use dsh_unloop::config::{Config, Mode};

/// Fewer retries say nothing of the next.
const RETRIES_NEEDED: u64 = 4;

/// The loops that speak for or against the chosen config.
#[derive(Debug, Default)]
pub(super) struct Hints {
    /// Those that it would have cut short, and in which the live guard did nothing.
    unguarded: u64,
    unguarded_saving: Cost,
    /// Those in which the live guard acted, but that went on after it would have stopped them.
    ran_past_stop: u64,
    /// Those that it would have stopped, and that ended without a stop later.
    ended_after_stop: u64,
}

impl Hints {
    pub(super) fn add(&mut self, Loop { ending, tally, .. }: &Loop) {
        self.ended_after_stop += u64::from(*ending == Some(Ending::Recovered) && tally.would.stops > 0);
        if tally.did.any() {
            self.ran_past_stop += u64::from(tally.did.stops == 0 && tally.would_save.requests > 0);
        } else if tally.would_save.any() {
            self.unguarded += 1;
            self.unguarded_saving += tally.would_save;
        }
    }
}

/// At least one piece of advice, the weightiest first.
pub(super) fn recommend(results: &Results, config: &Config, words: Words) -> Vec<String> {
    let changes = [switch_on, let_it_stop, change_retries];
    let mut advice: Vec<_> = changes.iter().filter_map(|change| change(results, config, words)).collect();
    let totals = &results.chosen().loops;
    if advice.is_empty() {
        advice.push(match totals.loops {
            0 => words
                .pick(
                    "Keep this config: it finds no loop in these sessions.",
                    "保持此配置：这些会话中没有发现循环。",
                )
                .into(),
            _ => words
                .pick(
                    "Keep this config: nothing in these sessions calls for a change.",
                    "保持此配置：这些会话中没有需要调整的迹象。",
                )
                .into(),
        });
    }
    let left = results.hints.ended_after_stop;
    advice.extend((left > 0).then(|| {
        words.pick(
            format!(
                "This config would stop {} that later ended without a stop. If that work was wanted, raise stopAfter.",
                count(left, "loop")
            ),
            format!("有 {left} 个循环会被此配置终止，而它们后来未经终止就结束了。如果那些工作是需要的，请调高 stopAfter。"),
        )
    }));
    advice
}

fn switch_on(results: &Results, config: &Config, words: Words) -> Option<String> {
    let loops = Some(results.hints.unguarded).filter(|&loops| loops > 0)?;
    let saved = words.cost(results.hints.unguarded_saving);
    let (english, chinese) = match config.mode {
        Mode::Observe => {
            ("Leave observe mode, by deleting `mode: observe`", "请删除 `mode: observe`，退出观察模式")
        }
        _ => (
            "Run the guard with this config (`dsh-unloop doctor` tells whether it is on)",
            "请用此配置开启防护（`dsh-unloop doctor` 可检查是否已开启）",
        ),
    };
    Some(words.pick(
        format!(
            "{english}. The guard did nothing in {} that it would have cut or stopped, saving {saved}.",
            count(loops, "loop")
        ),
        format!("{chinese}。有 {loops} 个本可截断或终止的循环没有受到任何干预，本可节省 {saved}。"),
    ))
}

fn let_it_stop(results: &Results, config: &Config, words: Words) -> Option<String> {
    let (now, then) = (&results.chosen().loops.tally, &results.with_all_on.tally);
    let needs_stops = config.mode == Mode::Remind && then.would.stops > now.would.stops;
    let needs_cuts = !config.cut_streams && (then.would.cuts > 0 || then.would.stops > now.would.stops);
    let keys = [(needs_stops, "`mode: stop`"), (needs_cuts, "`cutStreams: true`")];
    let keys: Vec<_> = keys.into_iter().filter_map(|(is_needed, key)| is_needed.then_some(key)).collect();
    if keys.is_empty() {
        // The chosen config may stop what the one in use did not.
        let is_stricter = config.mode != Mode::Remind && results.hints.ran_past_stop > 0;
        return is_stricter.then(|| {
            let loops = results.hints.ran_past_stop;
            words.pick(
                format!(
                    "Use this config: {} went on past the point where it would have ended the turn.",
                    count(loops, "loop")
                ),
                format!("请使用此配置：有 {loops} 个循环在它本会结束本轮之后仍在继续。"),
            )
        });
    }
    let saved = words.cost(then.would_save.less(now.would_save));
    Some(words.pick(
        format!("Set {}. Beyond this config, that would have saved {saved}.", keys.join(" and ")),
        format!("请设置 {}。相比此配置，本可再节省 {saved}。", keys.join(" 和 ")),
    ))
}

fn change_retries(results: &Results, config: &Config, words: Words) -> Option<String> {
    let retries = results.chosen().loops.tally.outcomes.retries;
    let (worked, known) = (retries.recovered, retries.known());
    let is_unset = config.retry_reasoning_effort.is_none() && config.retry_model.is_none();
    (is_unset && known >= RETRIES_NEEDED && worked * 2 < known).then(|| {
        words.pick(
            format!("Try `retryReasoningEffort` or `retryModel`: the repetition ended after only {worked} of {known} cuts."),
            format!("可以试试 `retryReasoningEffort` 或 `retryModel`：{known} 次截断中只有 {worked} 次之后重复结束。"),
        )
    })
}
