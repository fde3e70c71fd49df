//! What a person, a script and the model are told of a stop.

use super::SessionNote;
use crate::PREFIX;
use crate::config::Config;
use crate::incident::{Incident, Kind};
use crate::language::Language;

/// Who reads of a stop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Reader {
    /// Someone who can type a message, or open the settings.
    #[default]
    Person,
    /// Whoever started a headless run.
    Script {
        /// The session's id.
        session: String,
        /// The command that goes on with it, if the host has one.
        resume: Option<String>,
    },
}

/// How to go on after a stop of this `kind`, and how to avoid the next if the stop was unwanted.
pub(super) fn advice(kind: Kind, reader: &Reader, language: Language, config: &Config) -> String {
    let (key, control) = match kind {
        Kind::RunawayStream | Kind::RepeatedOutput => {
            ("cutStreams: false", language.pick("switch off \"Cut runaway replies\"", "关闭“截断失控的回复”"))
        }
        _ => ("mode: remind", language.pick("choose the mode Remind", "把模式改为“提醒”")),
    };
    let allow = match (kind, reader) {
        (Kind::OverBudget, Reader::Person) => language.pick(
            "Send a message to go on with a fresh budget, or raise it in Settings → Loop guard.".into(),
            "发一条消息即可重新计算预算并继续；也可以在“设置 → 循环防护”中调高预算。".into(),
        ),
        (Kind::OverBudget, Reader::Script { .. }) => language.pick(
            "A new run has a fresh budget, which is set in the profile's cordis.patch.yml.".into(),
            "再次运行时预算会重新计算；预算在 profile 的 cordis.patch.yml 中设置。".into(),
        ),
        (_, Reader::Person) => language.pick(
            format!(
                "Send a message that points the agent elsewhere, or try another model. If the repetition was \
                 wanted, type /unloop off, or {control} in Settings → Loop guard ({key})."
            ),
            format!(
                "请发一条消息指明新的方向，或换一个模型。如果这些重复是有意的，请输入 /unloop off，\
                 或在“设置 → 循环防护”中{control}（{key}）。"
            ),
        ),
        (_, Reader::Script { .. }) => language.pick(
            format!("If the repetition was wanted, set {key} for unloop in the profile's cordis.patch.yml."),
            format!("如果这些重复是有意的，请在 profile 的 cordis.patch.yml 中为 unloop 设置 {key}。"),
        ),
    };
    let retry = match (kind, config.cut_retries) {
        (Kind::RunawayStream, 0) => {
            language.pick("Raise cutRetries to allow retries.", "调高 cutRetries 即可允许重试。")
        }
        (Kind::RunawayStream, _) => language.pick(
            "Retries can use other settings: see retryReasoningEffort, retryTemperature and retryModel.",
            "重试可以换一组参数，见 retryReasoningEffort、retryTemperature 和 retryModel。",
        ),
        _ => "",
    };
    // A command comes last, where it is easy to copy.
    let resume = match reader {
        Reader::Person => String::new(),
        Reader::Script { session, resume: Some(command) } => language.pick(
            format!("To resume {session}, run: {command}"),
            format!("要继续 {session}，请运行：{command}"),
        ),
        Reader::Script { session, resume: None } => language.pick(
            format!("To resume {session}, open it in the web UI: this DSH cannot resume a headless run."),
            format!("要继续 {session}，请在网页界面中打开它：此版本的 DSH 无法在 headless 下续跑。"),
        ),
    };
    let sentences: Vec<&str> = [&allow, retry, &resume].into_iter().filter(|it| !it.is_empty()).collect();
    sentences.join(language.pick(" ", ""))
}

/// What the model reads when the session goes on. It quotes nothing, which would feed the loop.
pub fn stopped(Incident { kind, summary, .. }: &Incident, language: Language) -> SessionNote {
    let next = match kind {
        Kind::OverBudget => language.pick(
            "If you are asked to go on, the budget has started afresh: pick the work up where it was left.",
            "如果用户让你继续，预算已重新计算：请从中断处接着做。",
        ),
        _ => language.pick(
            "If you are asked to go on, do not take that way again: try another, or say what blocks you.",
            "如果用户让你继续，不要再走这条路：请换一种做法，或说明卡在哪里。",
        ),
    };
    SessionNote {
        message: language.pick(
            format!("{PREFIX} Your turn was stopped here, because {summary}. {next}"),
            format!("{PREFIX} 你的这一轮在此被终止，原因是{summary}。{next}"),
        ),
        headline: crate::quote::one_line(&format!("stopped: {summary}"), 120),
    }
}
