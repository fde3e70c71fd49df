//! What the log of an open session holds besides what the model sees, for `/unloop`.

use rustc_hash::FxHashSet;

use super::format::attempt::Streamed;
use super::format::event::Event;
use super::format::field::Reason;
use super::format::output::Position;
use super::transcript::{Entry, Message, OpenLog, exchanges, steps};
use crate::incident::{Incident, Kind};
use crate::notice::ByChannel;
use crate::slash::{Fate, Logged, Lost};

/// All input, this plugin's stops, and what was cut, hidden or folded.
#[derive(Debug)]
pub struct Past {
    inputs: Vec<Entry>,
    /// The event that ended each turn which this plugin stopped, its time and its message.
    stops: Vec<(u32, u64, String)>,
    /// By the event at which each was lost.
    lost: Vec<(u32, Fate, ByChannel<Vec<u16>>)>,
}

impl Past {
    /// Reads it from `log`.
    pub fn of(log: &dyn OpenLog) -> Self {
        let inputs: Vec<_> = log.of_types(&["user/message"]).iter().map(|line| Entry::read(line)).collect();
        let stop_in = |line: &String| {
            let Event { seq, time, data, .. } = Event::parse(line).ok()??;
            Some((seq? as u32, time? as u64, Reason::read(data.reason).live_guard_said()?.to_owned()))
        };
        let stops: Vec<_> = log.of_types(&["turn/end"]).iter().filter_map(stop_in).collect();

        let is_cut = |entry: &&Entry| match &entry.message {
            Message::Input { source, .. } if entry.replaced.is_empty() => {
                Incident::shown_by(source, false).is_some_and(|it| it.kind == Kind::RunawayStream)
            }
            _ => false,
        };
        let after_cuts = inputs.iter().filter(is_cut).map(|it| it.seq).chain(stops.iter().map(|it| it.0));
        let mut lost: Vec<_> =
            after_cuts.filter_map(|seq| Some((seq, Fate::Cut, cut_before(log, seq)?))).collect();
        let superseded: FxHashSet<_> = inputs.iter().flat_map(|entry| &entry.replaced).collect();
        lost.extend(
            inputs.iter().filter(|it| !superseded.contains(&it.seq)).filter_map(|it| hidden_by(log, it)),
        );
        lost.sort_by_key(|&(seq, ..)| seq);
        Self { inputs, stops, lost }
    }

    /// The messages in the user's role, those that have been replaced too.
    pub fn inputs(&self) -> Vec<Logged<'_>> {
        self.inputs.iter().filter(|entry| entry.replaced.is_empty()).filter_map(Entry::logged).collect()
    }

    /// When this plugin ended a turn, and with what message.
    pub fn stops(&self) -> Vec<(u64, &str)> {
        self.stops.iter().map(|(_, time, message)| (*time, message.as_str())).collect()
    }

    /// The ids of the loops that its notices name, and the times of its stops.
    pub fn marks(&self) -> Vec<f64> {
        let named = self.inputs.iter().filter_map(|entry| match &entry.message {
            Message::Input { id, .. } => id.strip_prefix("unloop:")?.split(':').next()?.parse().ok(),
            _ => None,
        });
        named.chain(self.stops.iter().map(|&(_, time, _)| time as f64)).collect()
    }

    /// What the model does not see, oldest first.
    pub fn lost(&self) -> Vec<Lost<'_>> {
        self.lost
            .iter()
            .map(|(_, fate, parts)| Lost { fate: *fate, parts: parts.each_ref().map(Vec::as_slice) })
            .collect()
    }
}

/// The last attempt of the step in which the event `seq` lies, if this plugin cut it.
fn cut_before(log: &dyn OpenLog, seq: u32) -> Option<ByChannel<Vec<u16>>> {
    let is_in_step =
        |line: &String| Event::parse(line).ok().flatten().is_none_or(|it| it.r#type != "step/start");
    let lines: Vec<_> = (0..seq).rev().map_while(|seq| log.at(seq).filter(is_in_step)).collect();
    let (at, mut last) = (Position::default(), None::<Streamed>);
    for event in lines.iter().rev().filter_map(|line| Event::parse(line).ok()?) {
        if event.r#type == "assistant/attempt" {
            last = Streamed::of_event(&event.data, at).ok();
        } else if event.r#type == "assistant/chunk" {
            let (chunks, step) = (event.chunks().ok()?, event.data.step());
            last.take_if(|attempt| !attempt.goes_on_with(&chunks, step));
            last.get_or_insert_with(|| Streamed::new(step, at)).add(&chunks, at);
        }
    }
    let Streamed { output, finish, .. } = last?;
    finish?.live_guard_said()?;
    (output.streamed() > 0).then(|| output.parts().map(<[u16]>::to_vec))
}

/// The replies behind a message of this plugin. The third part holds their calls, with the results.
fn hidden_by(log: &dyn OpenLog, entry: &Entry) -> Option<(u32, Fate, ByChannel<Vec<u16>>)> {
    let hidden = entry.hidden(log);
    let joined = |channel: usize| {
        let parts = hidden.iter().filter_map(|entry| match &entry.message {
            Message::Reply(output, _) => Some(output.parts()[channel]).filter(|part| !part.is_empty()),
            _ => None,
        });
        parts.collect::<Vec<_>>().join(&u16::from(b'\n'))
    };
    let calls = steps(&hidden).filter_map(exchanges).flatten();
    let calls: Vec<_> =
        calls.map(|call| format!("{} {}\n{}", call.name, call.arguments, call.result)).collect();
    let first = hidden.iter().find(|entry| matches!(entry.message, Message::Reply(..)))?;
    let fate = if calls.is_empty() { Fate::Hidden } else { Fate::Folded };
    Some((first.seq, fate, [joined(0), joined(1), calls.join("\n").encode_utf16().collect()]))
}
