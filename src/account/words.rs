//! The words for loops, in English and Chinese.

use indicatif::HumanCount;

use super::{Actions, LoopRecord, LoopTotals, OutcomeCounts};
use crate::incident::Kind;
use crate::language::Language;
use crate::loops::{Cost, Ending};

/// "1 call", "1,200 calls".
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

/// Words loops in one language.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words(pub Language);

impl Words {
    /// The one of two wordings that is in this language.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        self.0.pick(english, chinese)
    }

    /// `parts`, with commas between.
    pub fn list(self, parts: impl IntoIterator<Item = String>) -> String {
        parts.into_iter().collect::<Vec<_>>().join(self.pick(", ", "，"))
    }

    /// As a heading.
    pub fn kind(self, kind: Kind) -> &'static str {
        match kind {
            Kind::RepeatedCall => self.pick("Repeated call", "重复的调用"),
            Kind::CallCycle => self.pick("Cycle of calls", "调用循环"),
            Kind::StalledCalls => self.pick("Stalled calls", "停滞的调用"),
            Kind::DuplicateContext => self.pick("Duplicate context", "重复注入的上下文"),
            Kind::DenseOutput => self.pick("Repetitive message", "重复度高的消息"),
            Kind::PollutedHistory => self.pick("Polluted history", "被污染的历史"),
            Kind::RepeatedOutput => self.pick("Repeated reply", "重复的回复"),
            Kind::RunawayStream => self.pick("Runaway reply", "失控的回复"),
            Kind::StoppedSubagent => self.pick("Looping subagents", "陷入循环的子代理"),
            Kind::OverBudget => self.pick("Budget used up", "预算用尽"),
        }
    }

    /// "recovered", "stopped" or "ran on".
    pub fn ending(self, ending: Option<Ending>) -> &'static str {
        match ending {
            Some(Ending::Recovered) => self.pick("recovered", "已恢复"),
            Some(Ending::Stopped) => self.pick("stopped", "被终止"),
            Some(Ending::RanOn) => self.pick("ran on", "持续循环"),
            None => self.pick("end not recorded", "结果未记录"),
        }
    }

    /// In its two largest units.
    pub fn duration(self, milliseconds: u64) -> String {
        let [hour, minute, second] = self.pick(["h", "min", "s"], ["小时", "分", "秒"]);
        match milliseconds / 1000 {
            0 => self.pick("under 1 s", "不到 1 秒").into(),
            seconds @ ..60 => format!("{seconds} {second}"),
            seconds @ ..3600 => format!("{} {minute} {} {second}", seconds / 60, seconds % 60),
            seconds => format!("{} {hour} {} {minute}", HumanCount(seconds / 3600), seconds / 60 % 60),
        }
    }

    /// "30 requests, 2,800 tokens (120 of them estimated)"
    pub fn cost(self, Cost { requests, tokens, estimated_tokens }: Cost) -> String {
        let [all, estimated] = [tokens, estimated_tokens].map(HumanCount);
        let mark = match estimated_tokens {
            0 => String::new(),
            _ if estimated_tokens == tokens => self.pick(" (estimated)", "（估算）").into(),
            _ => self
                .pick(format!(" ({estimated} of them estimated)"), format!("（其中 {estimated} 个为估算）")),
        };
        let of_requests = self.pick(count(requests, "request"), format!("{} 次请求", HumanCount(requests)));
        let of_tokens = self.pick(count(tokens, "token"), format!("{all} 个 token")) + &mark;
        let has_requests = requests > 0 || tokens == 0;
        self.list(
            [has_requests.then_some(of_requests), (tokens > 0).then_some(of_tokens)].into_iter().flatten(),
        )
    }

    /// The time, requests and tokens of one loop.
    pub fn cost_of(self, record: &LoopRecord) -> String {
        if record.kind == Kind::OverBudget && record.cost.is_none_or(|cost| cost.requests == 0) {
            return self
                .pick("not counted, since no request was found to loop", "未发现循环的请求，不计开销")
                .into();
        }
        let unknown = || self.pick("requests and tokens not recorded", "未记录请求数和 token 数").into();
        let cost = record.cost.map_or_else(unknown, |cost| self.cost(cost));
        self.list([self.duration(record.end.saturating_sub(record.start)), cost])
    }

    /// "2 notices, 1 stop"
    pub fn actions(self, actions: Actions) -> String {
        let Actions { notices, refusals, cuts, stops } = actions;
        let named = [
            (notices, "notice", "提醒"),
            (refusals, "refusal", "拒绝"),
            (cuts, "cut", "截断"),
            (stops, "stop", "终止"),
        ];
        let taken = named.into_iter().filter(|&(times, ..)| times > 0);
        let words = |(times, english, chinese)| {
            self.pick(count(times, english), format!("{chinese} {} 次", HumanCount(times)))
        };
        if actions.any() { self.list(taken.map(words)) } else { self.pick("nothing", "无").into() }
    }

    /// What would have been done about a loop, and what that would have saved.
    pub fn would(self, record: &LoopRecord) -> String {
        let mut text = self.actions(record.would);
        if record.would_save != Cost::default() {
            text = text + self.pick(", saving ", "，可节省 ") + &self.cost(record.would_save);
        }
        if record.cut_before_verdict > 0 {
            let unknown = self.pick(
                "unknown, as the reply was cut before this config would have decided",
                "未知：回复在此配置作出判定之前就已被截断",
            );
            return if record.would.any() {
                text + self.pick("; otherwise ", "；其余") + unknown
            } else {
                unknown.into()
            };
        }
        text
    }

    /// "3 loops: 1 recovered, 2 stopped."
    pub fn headline(self, totals: &LoopTotals) -> String {
        let LoopTotals { loops, recovered, stopped, ran_on, .. } = *totals;
        let endings = [(recovered, Ending::Recovered), (stopped, Ending::Stopped), (ran_on, Ending::RanOn)];
        let known = endings.into_iter().filter(|&(loops, _)| loops > 0).map(|(loops, ending)| {
            format!("{} {}{}", HumanCount(loops), self.pick("", "个"), self.ending(Some(ending)))
        });
        let unknown = loops - recovered - stopped - ran_on;
        let unknown = (unknown > 0).then(|| {
            self.pick(
                format!("{} with no end recorded", HumanCount(unknown)),
                format!("{unknown} 个结果未记录"),
            )
        });
        let endings = self.list(known.chain(unknown));
        match loops {
            0 => self.pick("No loops.", "没有循环。").into(),
            _ => self.pick(
                format!("{}: {endings}.", count(loops, "loop")),
                format!("{} 个循环：{endings}。", HumanCount(loops)),
            ),
        }
    }

    /// What loops cost and what the live guard did about them, as labelled lines. `all_tokens` are those of
    /// the sessions, where known.
    pub fn facts(self, totals: &LoopTotals, all_tokens: u64) -> Vec<(&'static str, String)> {
        let mut cost = self.duration(totals.milliseconds);
        if totals.without_cost < totals.loops {
            cost = self.list([cost, self.cost(totals.cost)]);
        }
        if (1..=all_tokens).contains(&totals.cost.tokens) {
            let share = format!("{:.1}%", 100.0 * totals.cost.tokens as f64 / all_tokens as f64);
            cost += &self.pick(format!("; {share} of all tokens"), format!("；占全部 token 的 {share}"));
        }
        if totals.without_cost > 0 {
            let loops = totals.without_cost;
            cost += &self.pick(
                format!("; no cost recorded for {}", count(loops, "loop")),
                format!("；{loops} 个循环未记录开销"),
            );
        }
        let outcomes = [
            (self.pick("Notices", "提醒"), totals.outcomes.notices),
            (self.pick("Refusals", "拒绝"), totals.outcomes.refusals),
            (self.pick("Retries", "重试"), totals.outcomes.retries),
        ];
        let outcomes = outcomes.into_iter().filter(|(_, counts)| counts.known() > 0);
        [
            (self.pick("Cost", "开销"), cost),
            (self.pick("The guard did", "实际动作"), self.actions(totals.did)),
        ]
        .into_iter()
        .chain(outcomes.map(|(label, counts)| (label, self.outcomes(counts))))
        .chain(self.savings(totals))
        .collect()
    }

    fn outcomes(self, counts: OutcomeCounts) -> String {
        let [known, worked, relapsed, stopped] =
            [counts.known(), counts.recovered, counts.relapsed, counts.stopped].map(HumanCount);
        self.pick(
            format!("{worked} of {known} worked; {relapsed} relapsed, {stopped} ended in a stop"),
            format!("{known} 次中 {worked} 次见效；{relapsed} 次再度循环，{stopped} 次以终止告终"),
        )
    }

    /// Nobody knows how long a loop would have gone on, so this gives only a rate and a bound.
    fn savings(self, totals: &LoopTotals) -> impl Iterator<Item = (&'static str, String)> {
        let Cost { requests, tokens, .. } = totals.cost_until_stops;
        let by_stops = tokens.checked_div(requests).filter(|&rate| rate > 0).map(HumanCount).map(|rate| {
            self.pick(
                (
                    "Stops saved",
                    format!("about {rate} tokens (estimated) for each further request; how many is unknown"),
                ),
                ("终止节省", format!("每少发一次请求约 {rate} 个 token（估算）；少发了多少次无从得知")),
            )
        });
        let by_cuts = Some(totals.cut_headroom).filter(|&tokens| tokens > 0).map(HumanCount).map(|tokens| {
            self.pick(
                (
                    "Cuts saved",
                    format!("at most {tokens} tokens (estimated), had each reply run to its limit"),
                ),
                ("截断节省", format!("至多 {tokens} 个 token（估算，假设每条回复都写到输出上限）")),
            )
        });
        by_stops.into_iter().chain(by_cuts)
    }

    /// What would have been done in all, as labelled lines.
    pub fn would_totals(self, totals: &LoopTotals) -> Vec<(&'static str, String)> {
        let saved = match totals.would_save {
            saved if saved == Cost::default() => self.pick("nothing", "无").into(),
            saved => self.cost(saved),
        };
        let beyond = if totals.did.any() {
            self.pick(" beyond what the guard did", "（在实际动作之外）")
        } else {
            ""
        };
        let saved = if totals.would_save == Cost::default() { saved + beyond } else { saved };
        vec![
            (self.pick("Would do", "将会采取"), self.actions(totals.would)),
            (self.pick("Would save", "还可节省"), saved),
        ]
    }
}
