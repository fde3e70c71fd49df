//! A study on the terminal.

use std::io::{self, Write};

use console::style;
use indicatif::HumanCount;

use super::comparison;
use super::results::{Results, Trial};
use crate::chosen::Chosen;
use crate::scan::write_overview;
use dsh_unloop::account::{Words, count};
use dsh_unloop::config::Config;

const BAR_COLUMNS: f64 = 24.0;

pub(super) fn write(
    out: &mut dyn Write,
    results: &Results,
    chosen: &Chosen,
    advice: &[String],
) -> io::Result<()> {
    write_overview(out, &results.coverage, &results.chosen().loops, chosen)?;
    write_timeline(out, results)?;
    write_presets(out, results)?;
    write_densities(out, results, &chosen.config)?;
    heading(out, "Recommendation")?;
    advice.iter().try_for_each(|advice| writeln!(out, "  {advice}"))
}

fn heading(out: &mut dyn Write, text: &str) -> io::Result<()> {
    writeln!(out, "\n{}", style(text).bold())
}

fn bar(share: f64) -> String {
    "█".repeat((share * BAR_COLUMNS).ceil() as usize)
}

fn write_timeline(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let periods = results.timeline.periods();
    let Some(width) = periods.iter().map(|period| period.name.len()).max() else { return Ok(()) };
    heading(out, "Loops over time")?;
    writeln!(out, "  {:width$}  {:>6}  {:>8}  {:>14}", "", "loops", "requests", "tokens")?;
    for period in &periods {
        let [loops, requests, tokens] = [period.loops, period.cost.requests, period.cost.tokens]
            .map(|figure| HumanCount(figure).to_string());
        let tokens = format!("{}{tokens}", if period.cost.estimated_tokens > 0 { "~" } else { "" });
        let drawn = style(bar(period.percent / 100.0)).cyan();
        writeln!(out, "  {:width$}  {loops:>6}  {requests:>8}  {tokens:>14}  {drawn}", period.name)?;
    }
    let has_estimate = periods.iter().any(|period| period.cost.estimated_tokens > 0);
    if has_estimate { writeln!(out, "  ~ includes an estimate") } else { Ok(()) }
}

fn write_presets(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    heading(out, "Presets")?;
    let each = |cell: fn(&Trial) -> String| results.trials.iter().map(cell).collect();
    let head = [
        ("", each(|trial| format!("{}{}", if trial.in_force { "*" } else { "" }, trial.preset))),
        ("repeatDensity", each(|trial| format!("{:.2}", trial.repeat_density))),
    ];
    for (label, cells) in head.into_iter().chain(comparison::table(&results.trials, Words::default())) {
        writeln!(out, "  {label:<36}{}", cells.iter().map(|cell| format!("{cell:>14}")).collect::<String>())?;
    }
    writeln!(out, "  * the config of this run")
}

fn write_densities(out: &mut dyn Write, results: &Results, config: &Config) -> io::Result<()> {
    let (measured, Config { window, min_chars, .. }) = (results.densities.messages(), config);
    heading(out, &format!("Density of {}", count(measured, "message")))?;
    writeln!(out, "  The share of lines that repeat within {window} lines, from 0 (none) to 1 (all).")?;
    let short = count(results.short_messages(), "message");
    writeln!(out, "  Left out: {short} under {window} lines or {min_chars} characters.")?;
    if measured == 0 {
        return Ok(());
    }
    let percentiles = results.densities.percentiles();
    let percentiles: Vec<_> = percentiles.iter().map(|(name, value)| format!("{name} {value:.3}")).collect();
    writeln!(out, "\n  {}\n", percentiles.join("   "))?;
    for (range, presets) in results.density_bars() {
        let marks: String = presets.iter().map(|preset| format!(" < {preset}")).collect();
        let (messages, drawn) = (HumanCount(range.messages).to_string(), style(bar(range.height)).cyan());
        writeln!(out, "  {:.2}-{:.2} {messages:>9} {drawn}{}", range.from, range.to, style(marks).dim())?;
    }
    writeln!(out, "  Bars are on a logarithmic scale. Dense code and tables raise no incident.")
}
