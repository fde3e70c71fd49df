//! The option `--since`.

use jiff::civil::DateTime;
use jiff::{Span, Timestamp};

use crate::terminal::ZONE;

#[derive(Debug, clap::Args)]
pub(crate) struct Since {
    /// Only from this long ago, such as 30m, 8h or 2d, or from a date, such as "2026-01-31 22:00"
    #[arg(long = "since", value_name = "WHEN", value_parser = moment)]
    pub(crate) time: Option<u64>,
}

impl Since {
    pub(crate) fn includes(&self, time: u64) -> bool {
        self.time.is_none_or(|since| time >= since)
    }
}

/// The moment that was typed, in milliseconds since 1970: a length of time before now, or a date.
fn moment(typed: &str) -> Result<u64, &'static str> {
    let typed = typed.trim();
    let ago = |span: Span| Timestamp::now().to_zoned_datetime(ZONE.clone()).checked_sub(span.abs());
    let local = |time: DateTime| time.to_zoned_datetime(ZONE.clone());
    // "22:00" would pass for a length of 22 hours.
    let is_time_of_day = typed.split(':').nth(1).is_some() && !typed.contains('-');
    let moment = typed.parse().or_else(|_| {
        let zoned = typed.parse().and_then(local).or_else(|_| typed.to_lowercase().parse().and_then(ago));
        zoned.map(|zoned| zoned.timestamp())
    });
    let moment = moment.ok().filter(|_| !is_time_of_day).ok_or(
        "give a length of time, such as 30m, 8h or 2d, or a date, such as 2026-01-31 or \"2026-01-31 22:00\"",
    )?;
    Ok(moment.as_millisecond().max(0).unsigned_abs())
}
