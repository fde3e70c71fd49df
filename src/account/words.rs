//! The words for loops, in English and Chinese.

use indicatif::HumanCount;

use super::incident::Kind;
use super::{Actions, Cost, Ending, Loop, OutcomeCounts, Tally, Totals};
use crate::language::Language;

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

    /// "ended", "stopped" or "ran on".
    pub fn ending(self, ending: Option<Ending>) -> &'static str {
        match ending {
            Some(Ending::Recovered) => self.pick("ended", "已结束"),
            Some(Ending::Stopped) => self.pick("stopped", "被终止"),
            Some(Ending::RanOn) => self.pick("ran on", "持续循环"),
            None => self.pick("with no end recorded", "结果未记录"),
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

    /// The time, requests and tokens of one loop, or what a task had spent of its budget.
    pub fn cost_of(self, record: &Loop) -> String {
        if !record.cost.any() {
            return self.pick("not known", "未知").into();
        }
        let cost =
            self.list([self.duration(record.end.saturating_sub(record.start)), self.cost(record.cost)]);
        cost + if record.kind == Kind::OverBudget {
            self.pick(" for the task", "（整个任务）")
        } else {
            ""
        }
    }

    /// "2 notices, 1 stop"
    pub fn actions(self, actions: Actions) -> String {
        let named = [
            (actions.waits, "wait", "等待"),
            (actions.notices, "notice", "提醒"),
            (actions.folds, "fold", "折叠"),
            (actions.refusals, "refusal", "拒绝"),
            (actions.cuts, "cut", "截断"),
            (actions.stops, "stop", "终止"),
        ];
        let taken = named.into_iter().filter(|&(times, ..)| times > 0);
        let words = |(times, english, chinese)| {
            self.pick(count(times, english), format!("{chinese} {} 次", HumanCount(times)))
        };
        if actions.any() { self.list(taken.map(words)) } else { self.pick("nothing", "无").into() }
    }

    /// What would have been done, and what that would have saved.
    pub fn would(self, tally: &Tally) -> String {
        let mut text = self.actions(tally.would);
        if tally.would_save.any() {
            text = text + self.pick(", saving ", "，可节省 ") + &self.cost(tally.would_save);
        }
        let unknown = self.pick(
            "unknown where a reply was cut before this config would have decided",
            "回复在此配置作出判定之前就已被截断的，无从得知",
        );
        match (tally.cut_before_verdict, tally.would.any()) {
            (0, _) => text,
            (_, true) => text + self.pick("; ", "；") + unknown,
            (_, false) => unknown.into(),
        }
    }

    /// "3 loops: 1 ended, 2 stopped."
    pub fn headline(self, totals: &Totals) -> String {
        let loops = totals.proper();
        let endings = self.list(totals.endings.iter().map(|(&ending, &loops)| {
            format!("{} {}{}", HumanCount(loops), self.pick("", "个"), self.ending(ending))
        }));
        let of_loops = match loops {
            0 => self.pick("No loops.", "没有循环。").into(),
            _ => self.pick(
                format!("{}: {endings}.", count(loops, "loop")),
                format!("{} 个循环：{endings}。", HumanCount(loops)),
            ),
        };
        match totals.loops - loops {
            0 => of_loops,
            budgets => self.pick(
                format!("{of_loops} {} used up.", count(budgets, "budget")),
                format!("{of_loops}预算用尽 {budgets} 次。"),
            ),
        }
    }

    /// What loops cost, what the live guard did and what followed, as labelled lines. `all_tokens` are those of
    /// the sessions, where known.
    pub fn facts(self, totals: &Totals, all_tokens: u64) -> Vec<(&'static str, String)> {
        let mut cost = self.list([self.duration(totals.milliseconds), self.cost(totals.cost)]);
        if (1..=all_tokens).contains(&totals.cost.tokens) {
            let share = format!("{:.1}%", 100.0 * totals.cost.tokens as f64 / all_tokens as f64);
            cost += &self.pick(format!("; {share} of all tokens"), format!("；占全部 token 的 {share}"));
        }
        if let loops @ 1.. = totals.without_cost {
            cost += &self
                .pick(format!("; not known of {}", count(loops, "loop")), format!("；{loops} 个循环未知"));
        }
        let Tally { did, outcomes, .. } = totals.tally;
        let outcomes = [
            (self.pick("After notices", "提醒之后"), outcomes.notices),
            (self.pick("After folds", "折叠之后"), outcomes.folds),
            (self.pick("After refusals", "拒绝之后"), outcomes.refusals),
            (self.pick("After cuts", "截断之后"), outcomes.retries),
        ];
        let outcomes = outcomes.into_iter().filter(|(_, counts)| counts.known() > 0);
        let cost = totals.cost.any().then_some((self.pick("Cost of loops", "循环的开销"), cost));
        cost.into_iter()
            .chain([(self.pick("The guard did", "实际动作"), self.actions(did))])
            .chain(outcomes.map(|(label, counts)| (label, self.outcomes(counts))))
            .collect()
    }

    fn outcomes(self, counts: OutcomeCounts) -> String {
        let [all, ended, went_on, stopped] =
            [counts.known(), counts.recovered, counts.relapsed, counts.stopped].map(HumanCount);
        self.pick(
            format!("the repetition ended after {ended} of {all}, went on after {went_on}, and was stopped after {stopped}"),
            format!("{all} 次中，重复结束 {ended} 次，继续 {went_on} 次，被终止 {stopped} 次"),
        )
    }

    /// What would have been done in all, as a labelled line.
    pub fn would_totals(self, totals: &Totals) -> [(&'static str, String); 1] {
        [(self.pick("Would do", "将会采取"), self.would(&totals.tally))]
    }
}
