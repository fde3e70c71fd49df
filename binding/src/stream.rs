//! An agent's requests: the reply while it streams, and the retry after a cut.

use napi::bindgen_prelude::Utf16String;
use napi_derive::napi;

use crate::agent::AgentGuard;
use crate::engine::Engine;
use crate::fault;
use crate::objects::{Report, StreamedReply};
use dsh_unloop::detect::text::{Channel, Piece};
use dsh_unloop::guard::{ContextUse, Escalation};

/// The part of a reply that a delta belongs to.
#[napi]
pub enum StreamChannel {
    /// Its reasoning.
    Reasoning,
    /// Its text.
    Text,
    /// The arguments of its calls.
    Arguments,
}

/// What the host knows of the model's context, in tokens.
#[napi(object, object_to_js = false)]
pub struct HostContext {
    /// Its size.
    pub window: Option<f64>,
    /// What the history takes up.
    pub used: Option<f64>,
    /// The most that a reply may take.
    pub reserved: Option<f64>,
}

/// What is left of a reply that was cut.
#[napi(object, object_from_js = false)]
pub struct Remains {
    /// To follow the text of the cut's notice. It outdates any earlier quotation of this step.
    pub quotation: Option<String>,
    /// An estimate of its `usage`, as JSON.
    pub usage: String,
}

/// Request settings that take the place of the session's own for one retry.
#[napi(object, object_from_js = false)]
pub struct RetrySettings {
    /// From `retryModel`.
    pub model: Option<String>,
    /// From `retryReasoningEffort`.
    pub reasoning_effort: Option<String>,
    /// From `retryTemperature`.
    pub temperature: Option<f64>,
    /// The reasoning to give a reply that comes with none, where these settings may have switched it off.
    pub missing_reasoning: Option<String>,
}

#[napi]
impl AgentGuard {
    /// A request is about to go out. A report means that the turn is to end instead. `promptTokens` is
    /// the host's estimate of its size, which only `maxTokens` needs.
    #[napi(catch_unwind)]
    pub fn request(&mut self, engine: &Engine, now: f64, prompt_tokens: Option<f64>) -> Option<Report> {
        fault::point("request");
        prompt_tokens.inspect(|&tokens| self.inner.expect_prompt(tokens as u64));
        let verdict = self.inner.request(&engine.policy, now as u64);
        self.report(engine, verdict)
    }

    /// Takes the next piece of the reply: for arguments, of the `call` with that index, which it ends if it `isLast`.
    /// A report means a cut or a stop.
    #[napi(catch_unwind)]
    pub fn stream(
        &mut self,
        engine: &Engine,
        channel: StreamChannel,
        text: Utf16String,
        now: f64,
        call: Option<u32>,
        is_last: Option<bool>,
    ) -> Option<Report> {
        fault::point("stream");
        let channel = match channel {
            StreamChannel::Reasoning => Channel::Reasoning,
            StreamChannel::Text => Channel::Text,
            StreamChannel::Arguments => Channel::Arguments,
        };
        let piece = Piece { channel, call: call.unwrap_or(0), units: &text, is_last: is_last == Some(true) };
        let verdict = self.inner.stream_piece(&engine.policy, piece, now as u64);
        self.report(engine, verdict)
    }

    /// Takes all that streamed of the reply which has just been cut.
    #[napi(catch_unwind)]
    pub fn remains(&mut self, engine: &Engine, streamed: StreamedReply, context: HostContext) -> Remains {
        fault::point("remains");
        let parts = streamed.parts();
        let [used, reserved] =
            [context.used, context.reserved].map(|tokens| tokens.unwrap_or_default() as u64);
        context.used.inspect(|_| self.inner.expect_prompt(used));
        let usage = serde_json::json!(self.inner.cut_usage(parts)).to_string();
        let context = context.window.map(|window| ContextUse { window: window as u64, used, reserved });
        Remains { quotation: self.inner.quotation(&engine.policy, parts, context), usage }
    }

    /// A reply is being committed with this `usage`, given as JSON.
    #[napi(catch_unwind)]
    pub fn usage(&mut self, usage: String, streamed: StreamedReply, now: f64) {
        fault::point("usage");
        self.inner.usage(serde_json::from_str(&usage).unwrap_or_default(), streamed.parts(), now as u64);
    }

    /// The settings for the request that is going out, if they differ from the session's own.
    #[napi(catch_unwind)]
    pub fn retry_settings(
        &mut self,
        engine: &Engine,
        provider: String,
        effort: Option<String>,
    ) -> Option<RetrySettings> {
        fault::point("retrySettings");
        let escalation = self.inner.escalation(&engine.policy)?;
        let missing_reasoning = escalation.missing_reasoning(&provider, effort.as_deref()).map(Into::into);
        let Escalation { model, reasoning_effort, temperature } = escalation;
        Some(RetrySettings { model, reasoning_effort, temperature, missing_reasoning })
    }

    /// A request with those settings has failed. Returns a warning if one of them is dropped for that.
    #[napi(catch_unwind)]
    pub fn retry_failed(&mut self, code: String, message: String) -> Option<String> {
        fault::point("retryFailed");
        self.inner.escalation_failed(&code, &message)
    }
}
