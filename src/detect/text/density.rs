//! The repetition density of `dsh-loop-guard`.

use super::lines;

/// For each line, the share of the `window` lines ending there that occur more than once among them, averaged.
/// It is 0 for a text of fewer than `window` lines.
pub fn density(text: &[u16], window: usize) -> f64 {
    density_of(&lines(text).collect::<Vec<_>>(), window)
}

pub(super) fn density_of(lines: &[&[u16]], window: usize) -> f64 {
    if window == 0 || lines.len() < window {
        return 0.0;
    }
    let share = |end: usize| {
        let view = &lines[end.saturating_sub(window)..end];
        let repeated = view.iter().filter(|line| view.iter().filter(|other| other == line).count() > 1);
        repeated.count() as f64 / view.len() as f64
    };
    (1..=lines.len()).map(share).sum::<f64>() / lines.len() as f64
}
