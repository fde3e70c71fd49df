//! The presets side by side.

use indicatif::HumanCount;

use super::results::Trial;
use dsh_unloop::account::Words;
use dsh_unloop::incident::Kind;

/// A label, and a figure for each trial.
pub(super) type TableRow = (&'static str, Vec<String>);

/// Only what a preset can change. A reply that was cut live counts as a runaway under every preset: the log
/// ends at the cut, so a preset that needs more evidence never gets to see it.
pub(super) fn table(trials: &[Trial], words: Words) -> Vec<TableRow> {
    let figures = |figure: fn(&Trial) -> u64| {
        trials.iter().map(|trial| HumanCount(figure(trial)).to_string()).collect()
    };
    let undecided = (
        words.pick("of these, cut live before it decided", "其中在该档位判定前已被截断"),
        figures(|trial| trial.loops.tally.cut_before_verdict),
    );
    let mut rows = vec![
        (words.pick("Loops", "循环"), figures(|trial| trial.loops.proper())),
        (words.pick("Runaway replies", "失控的回复"), figures(runaways)),
    ];
    rows.extend(trials.iter().any(|trial| trial.loops.tally.cut_before_verdict > 0).then_some(undecided));
    rows.extend([
        (
            words.pick("Repetitive messages", "重复度高的消息"),
            figures(|trial| trial.incidents.of(Kind::DenseOutput)),
        ),
        (
            words.pick("Tokens it would save (estimated)", "还可节省的 token（估算）"),
            figures(|trial| trial.loops.tally.would_save.tokens),
        ),
    ]);
    rows
}

fn runaways(trial: &Trial) -> u64 {
    trial.incidents.of(Kind::RunawayStream) + trial.loops.tally.cut_before_verdict
}
