//! A study as one web page, in English or Chinese. The template escapes all that it is given, and the
//! page's own policy forbids scripts and requests besides.

use std::borrow::Borrow;

use askama::Template;
use indicatif::HumanCount;

use super::results::{Results, by_cost};
use super::{advice, comparison};
use crate::chosen::Chosen;
use crate::listing::Branch;
use crate::terminal::local_time;
use dsh_unloop::account::{Cost, Ending, Loop, Totals, Words, count};
use dsh_unloop::language::Language;
use dsh_unloop::quote::{plain, plain_lines};
use dsh_unloop::replay::DetailedLoop;

#[derive(Template)]
#[template(path = "report.html.jinja", escape = "html")]
pub(super) struct ReportPage<'a> {
    results: &'a Results,
    chosen: &'a Chosen,
    /// Under the chosen config.
    totals: &'a Totals,
    words: Words,
}

impl<'a> ReportPage<'a> {
    pub(super) fn new(results: &'a Results, chosen: &'a Chosen) -> Self {
        let words = Words(chosen.config.language.or(results.language()));
        Self { results, chosen, totals: &results.chosen().loops, words }
    }

    fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        self.words.pick(english, chinese)
    }

    fn is_chinese(&self) -> bool {
        self.words.0 == Language::Zh
    }

    fn number(&self, number: impl Borrow<u64>) -> HumanCount {
        HumanCount(*number.borrow())
    }

    fn tokens(&self, cost: &Cost) -> String {
        format!("{}{}", if cost.estimated_tokens > 0 { "~" } else { "" }, HumanCount(cost.tokens))
    }

    fn loop_count(&self, loops: impl Borrow<u64>) -> String {
        self.words.pick(count(*loops.borrow(), "loop"), format!("{} 个循环", self.number(loops)))
    }

    fn line(&self, text: impl std::fmt::Display) -> String {
        plain(text)
    }

    fn lines(&self, text: &str) -> String {
        plain_lines(text)
    }

    fn replayed(&self) -> String {
        self.chosen.describe(self.words)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        self.words.facts(self.totals, self.results.coverage.totals.tokens)
    }

    fn comparison(&self) -> Vec<comparison::TableRow> {
        comparison::table(&self.results.trials, self.words)
    }

    fn recommendation(&self) -> Vec<String> {
        advice::recommend(self.results, &self.chosen.config, self.words)
    }

    /// Each session that is no subagent, followed by its subagents, with their depths.
    fn families(&self) -> Vec<Vec<(usize, &Branch)>> {
        self.results.sessions.in_order(by_cost).chunk_by(|_, (depth, _)| *depth > 0).map(Vec::from).collect()
    }

    fn has_more_loops(&self) -> bool {
        (self.results.sessions.loops() as u64) < self.totals.loops
    }

    fn family_cost(&self, family: &[(usize, &Branch)]) -> String {
        let totals: Totals =
            family.iter().flat_map(|(_, branch)| &branch.loops).map(|it| &it.record).collect();
        self.words.list([self.loop_count(totals.proper()), self.words.cost(totals.cost)])
    }

    fn name(&self, branch: &Branch) -> String {
        plain(branch.task.title.as_ref().unwrap_or(&branch.task.id))
    }

    fn time(&self, record: &Loop) -> String {
        local_time(record.start)
    }

    fn ending_class(&self, record: &Loop) -> &'static str {
        match record.ending {
            Some(Ending::Recovered) => "recovered",
            Some(Ending::Stopped) => "stopped",
            Some(Ending::RanOn) | None => "ran-on",
        }
    }

    /// Where the first runaway reply of a loop began and was caught, and how long it went on.
    fn extent(&self, record: &DetailedLoop) -> Option<String> {
        let (span, after_cut) =
            record.firsts.iter().find_map(|found| found.incident.span.zip(found.after_cut))?;
        let [onset, offset, more] =
            [span.onset, span.offset, after_cut].map(|units| HumanCount(units as u64));
        Some(self.words.pick(
            format!("Began at character {onset}, caught at {offset}, went on for {more} more."),
            format!("循环始于第 {onset} 个字符，在第 {offset} 个字符处被发现，之后又输出了 {more} 个字符。"),
        ))
    }
}
