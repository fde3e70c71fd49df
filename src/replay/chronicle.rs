//! Joins the loops of a replayed guard with what the log shows that the live guard really did in them.

use super::DetailedLoop;
use crate::account::{Actions, LoopRecord};
use crate::incident::Action;
use crate::loops::{Cost, Ending, Loop, Outcome};

#[derive(Debug)]
struct OpenLoop {
    id: u64,
    detailed: DetailedLoop,
    /// The live guard's latest notice or refusal, and its latest cut, until their outcomes are known.
    warning: Option<Action>,
    cut: Option<Action>,
    /// The live guard has dropped the latest reply. Only what follows tells a cut from a stop.
    has_dropped: bool,
    /// The tokens of output that followed the replayed guard's cuts.
    after_cuts: u64,
}

impl OpenLoop {
    fn did(&mut self, action: Action) {
        self.detailed.record.did.add(action);
        let earlier = match action {
            Action::Wait => return,
            Action::Notice | Action::Fold | Action::Deny => self.warning.replace(action),
            Action::Cut => self.cut.replace(action),
            Action::Stop => {
                self.has_dropped = false;
                return self.settle(Outcome::Stopped);
            }
        };
        earlier.inspect(|&earlier| self.detailed.record.outcomes.add(earlier, Outcome::Relapsed));
    }

    fn confirm_cut(&mut self) {
        if std::mem::take(&mut self.has_dropped) {
            self.did(Action::Cut);
        }
    }

    fn settle(&mut self, outcome: Outcome) {
        for action in [self.warning.take(), self.cut.take()].into_iter().flatten() {
            self.detailed.record.outcomes.add(action, outcome);
        }
    }

    fn close(mut self, ending: Ending) -> DetailedLoop {
        self.settle(match ending {
            Ending::Recovered => Outcome::Recovered,
            Ending::Stopped => Outcome::Stopped,
            Ending::RanOn => Outcome::Relapsed,
        });
        // No retry followed this one within the loop, so it has no outcome.
        self.confirm_cut();
        let tokens = self.after_cuts;
        self.detailed.record.would_save += Cost { requests: 0, tokens, estimated_tokens: tokens };
        self.detailed
    }
}

#[derive(Debug, Default)]
pub(super) struct Chronicle {
    open: Option<OpenLoop>,
    /// A loop that has ended since the last request. A notice that it drew is logged only with the next.
    just_ended: Option<DetailedLoop>,
    pub(super) finished: Vec<DetailedLoop>,
}

impl Chronicle {
    /// Takes news of one of the replayed guard's loops.
    pub(super) fn follow(&mut self, state: Loop) {
        let open = self.open.take().filter(|open| open.id == state.id);
        let mut open = open.unwrap_or_else(|| OpenLoop {
            id: state.id,
            detailed: LoopRecord::at(state.start, state.kind).into(),
            warning: None,
            cut: None,
            has_dropped: false,
            after_cuts: 0,
        });
        if open.detailed.record.would.stops == 0 {
            open.detailed.record.would = Actions::of(&state);
        }
        open.detailed.record.follow(state);
        match open.detailed.record.ending {
            Some(ending) => self.finished.extend(self.just_ended.replace(open.close(ending))),
            None => self.open = Some(open),
        }
    }

    pub(super) fn current(&mut self) -> Option<&mut DetailedLoop> {
        self.open.as_mut().map(|open| &mut open.detailed)
    }

    /// A request begins, or the log ends.
    pub(super) fn move_on(&mut self) {
        self.finished.extend(self.just_ended.take());
        self.open.iter_mut().for_each(OpenLoop::confirm_cut);
    }

    /// Counts what the live guard did, and tells whether there was a loop to count it in.
    pub(super) fn did(&mut self, action: Action) -> bool {
        match (&mut self.open, &mut self.just_ended) {
            (Some(open), _) => open.did(action),
            (None, Some(ended)) if action == Action::Notice => ended.record.did.add(action),
            (None, _) => return false,
        }
        true
    }

    /// The live guard dropped the reply with `headroom` tokens left before its output limit.
    pub(super) fn dropped(&mut self, headroom: u64, has_verdict: bool) {
        let Some(open) = &mut self.open else { return };
        open.has_dropped = true;
        open.detailed.record.cut_headroom = open.detailed.record.cut_headroom.saturating_add(headroom);
        open.detailed.record.cut_before_verdict += u64::from(!has_verdict);
    }

    /// The live guard let a reply complete.
    pub(super) fn committed(&mut self) {
        if let Some(open) = &mut self.open
            && let Some(cut) = open.cut.take()
        {
            open.detailed.record.outcomes.add(cut, Outcome::Recovered);
        }
    }

    /// Whether the replayed guard would have ended the turn by now.
    pub(super) fn is_past_stop(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.detailed.record.would.stops > 0)
    }

    /// A reply went on for `tokens` after the replayed guard would have cut it.
    pub(super) fn ran_past_cut(&mut self, tokens: u64) {
        self.open.iter_mut().for_each(|open| open.after_cuts = open.after_cuts.saturating_add(tokens));
    }
}
