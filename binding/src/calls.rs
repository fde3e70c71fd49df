//! An agent's tool calls.

use napi_derive::napi;

use crate::agent::AgentGuard;
use crate::engine::Engine;
use crate::fault;
use crate::objects::{Report, ToolCall};
use dsh_unloop::guard::Guard;

#[napi]
impl AgentGuard {
    /// A call is about to run. A report means a refusal.
    #[napi(catch_unwind)]
    pub fn before_call(&mut self, engine: &Engine, call: ToolCall, now: f64) -> Option<Report> {
        fault::point("beforeCall");
        let (caller, call) = (call.caller(), Guard::read_call(&engine.policy, &call.name, &call.arguments)?);
        let verdict = self.inner.before_call(&engine.policy, &call, caller, now as u64);
        self.report(engine, verdict)
    }

    /// A call has returned. A report means a notice to go with its result.
    #[napi(catch_unwind)]
    pub fn after_call(
        &mut self,
        engine: &Engine,
        call: ToolCall,
        result: String,
        is_error: bool,
        now: f64,
    ) -> Option<Report> {
        fault::point("afterCall");
        let (caller, call) = (call.caller(), Guard::read_call(&engine.policy, &call.name, &call.arguments)?);
        let verdict = self.inner.after_call(&engine.policy, &call, caller, &result, is_error, now as u64);
        self.report(engine, verdict)
    }
}
