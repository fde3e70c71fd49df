//! Loops that the journal does not know, from the notices and stops that they left in the session.

use super::SessionView;
use crate::account::{LiveGuard, LoopRecord, split_headline};
use crate::guard::Earlier;
use crate::host::{Origin, Source};
use crate::incident::{Action, Incident, Kind};
use crate::loops::Ending;

enum Trace<'a> {
    Input(&'a Source),
    Stop(&'a str),
}

/// The loops that left their traces before the time `until`. One lasts up to a stop, a person's next
/// message, or a trace of another sort of loop.
pub(super) fn loops(session: &SessionView, until: u64) -> Vec<LoopRecord> {
    let inputs = session.inputs.iter().filter_map(|logged| match logged.message {
        Earlier::Input(source, _) => Some((logged.time, Trace::Input(source))),
        _ => None,
    });
    let stops = session.stops.iter().map(|&(time, message)| (time, Trace::Stop(message)));
    let mut traces: Vec<_> = inputs.chain(stops).filter(|&(time, _)| time < until).collect();
    traces.sort_by_key(|&(time, _)| time);

    let (mut live, mut loops, mut is_open) = (LiveGuard::default(), Vec::<LoopRecord>::new(), false);
    for (time, trace) in traces {
        let incident = match trace {
            Trace::Input(source) if source.origin() == Origin::Person => {
                is_open = false;
                continue;
            }
            Trace::Input(source) => live.notice(source).or_else(|| cut(source)),
            Trace::Stop(message) => Some(live.stop(message)),
        };
        let Some(Incident { kind, action, summary, .. }) = incident else { continue };
        let is_stop = action == Action::Stop;
        let goes_on = |last: &LoopRecord| {
            if is_stop {
                kind != Kind::OverBudget
            } else {
                last.kind.spans_requests() == kind.spans_requests()
            }
        };
        if !(is_open && loops.last().is_some_and(goes_on)) {
            loops.push(LoopRecord { summary, ..LoopRecord::at(time, kind) });
        }
        if let Some(open) = loops.last_mut() {
            (open.end, open.ending) = (time, is_stop.then_some(Ending::Stopped));
            open.did.add(action);
        }
        is_open = !is_stop;
    }
    loops
}

/// The cut that a message from `source` tells the model of, if it does.
fn cut(source: &Source) -> Option<Incident> {
    let headline = source.summary.as_deref().filter(|_| source.origin() == Origin::Guard)?;
    (split_headline(headline)?.0 == Kind::RunawayStream).then(|| LiveGuard::cut(headline, String::new()))
}
