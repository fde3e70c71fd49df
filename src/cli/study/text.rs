//! A study on the terminal.

use std::io::{self, Write};

use console::style;
use indicatif::HumanCount;

use super::results::{Results, Trial};
use crate::cli::terminal::count;
use crate::config::Config;

const BAR_COLUMNS: f64 = 36.0;

pub(super) fn write(out: &mut dyn Write, results: &Results, config: &Config) -> io::Result<()> {
    writeln!(out, "{}", results.coverage)?;
    let (measured, Config { window, min_chars, .. }) = (results.densities.messages(), config);
    writeln!(out, "\n{}", style(format!("Density of {}", count(measured, "message"))).bold())?;
    writeln!(out, "The share of lines that repeat within {window} lines, from 0 (none) to 1 (all).")?;
    let short = results.coverage.totals.messages - measured;
    writeln!(out, "Left out: {} under {window} lines or {min_chars} characters.", count(short, "message"))?;
    if measured > 0 {
        write_densities(out, results)?;
    }
    writeln!(out, "\n{}", style("Incidents by preset").bold())?;
    let row = |out: &mut dyn Write, name: &str, cell: &dyn Fn(&Trial) -> String| {
        let cells: String = results.trials.iter().map(|trial| format!("{:>15}", cell(trial))).collect();
        writeln!(out, "  {name:<22}{cells}")
    };
    row(out, "", &|trial| format!("{}{}", if trial.in_force { "*" } else { "" }, trial.preset))?;
    row(out, "repeatDensity", &|trial| format!("{:.2}", trial.repeat_density))?;
    for kind in results.kinds() {
        row(out, &kind.to_string(), &|trial| HumanCount(trial.tally.of(kind)).to_string())?;
    }
    row(out, "all incidents", &|trial| HumanCount(trial.tally.incidents).to_string())?;
    row(out, "characters after a cut", &|trial| HumanCount(trial.tally.after_cut).to_string())?;
    writeln!(out, "  * the config of this run")
}

fn write_densities(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let percentiles = results.densities.percentiles();
    let percentiles: Vec<_> = percentiles.iter().map(|(name, value)| format!("{name} {value:.3}")).collect();
    writeln!(out, "\n  {}\n", percentiles.join("   "))?;
    for bar in results.densities.histogram() {
        let drawn = "█".repeat((bar.height * BAR_COLUMNS).ceil() as usize);
        let starts_here = |trial: &&Trial| bar.from <= trial.repeat_density && trial.repeat_density < bar.to;
        let marks: String =
            results.trials.iter().filter(starts_here).map(|trial| format!(" < {}", trial.preset)).collect();
        let messages = HumanCount(bar.messages).to_string();
        writeln!(
            out,
            "  {:.2}-{:.2} {messages:>9} {}{}",
            bar.from,
            bar.to,
            style(drawn).cyan(),
            style(marks).dim()
        )?;
    }
    writeln!(out, "  Bars are on a logarithmic scale. Dense code and tables raise no incident.")
}
