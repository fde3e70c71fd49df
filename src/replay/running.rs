//! The calls that have started and not returned.

use std::collections::VecDeque;

use crate::detect::calls::Call;
use crate::guard::Caller;

/// Far more than the host runs at once. A call that never returns is forgotten in the end.
const KEPT: usize = 1024;

/// By id. A call that is refused or not tracked is `None`.
#[derive(Debug, Default)]
pub(super) struct Running(VecDeque<(String, Option<(Call, Caller)>)>);

impl Running {
    pub(super) fn start(&mut self, id: &str, call: Option<(Call, Caller)>) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back((id.into(), call));
    }

    pub(super) fn contains(&self, id: &str) -> bool {
        self.0.iter().any(|(running, _)| running == id)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Results come in the order of their calls, but ids may recur.
    pub(super) fn finish(&mut self, id: &str) -> Option<(Call, Caller)> {
        let latest = self.0.iter().rposition(|(running, _)| running == id);
        self.0.remove(if id.is_empty() { 0 } else { latest? })?.1
    }
}
