//! The plugin's configuration. Defaults, bounds and descriptions are here only: validation, the
//! settings form, the JSON Schema and the table in the docs all derive from [`Config`].

mod coerce;
mod in_force;
mod migrate;
mod patterns;
mod presets;
mod validate;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use in_force::InForce;
pub use migrate::forget_stop_loops;
pub(crate) use patterns::Pattern;
pub use validate::{MODE_VARIABLE, Naming, Problem, Problems};

use crate::language::Language;

/// What the guard may do about a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(extend("x-labels" = {"en": ["Observe", "Remind", "Stop", "Deny"], "zh": ["观察", "提醒", "终止", "拒绝"]}))]
#[expect(missing_docs, reason = "a doc comment on a variant would turn the schema's enum into a oneOf")]
pub enum Mode {
    Observe,
    Remind,
    Stop,
    Deny,
}

/// How readily text counts as a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(extend("x-labels" = {"en": ["Conservative", "Balanced", "Aggressive"], "zh": ["保守", "均衡", "激进"]}))]
#[expect(missing_docs, reason = "as for Mode")]
pub enum Preset {
    Conservative,
    Balanced,
    Aggressive,
}

/// The language of notices; `Auto` follows the user's last message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(extend("x-labels" = {"en": ["Auto", "English", "中文"], "zh": ["自动", "English", "中文"]}))]
#[expect(missing_docs, reason = "as for Mode")]
pub enum LanguageChoice {
    Auto,
    En,
    Zh,
}

impl LanguageChoice {
    /// The language chosen, or else `detected`.
    pub fn or(self, detected: Language) -> Language {
        match self {
            Self::Auto => detected,
            Self::En => Language::En,
            Self::Zh => Language::Zh,
        }
    }
}

/// # dsh-unloop
/// The `config` block of the row `unloop` in a profile's cordis.patch.yml.
// `x-zh` holds the Chinese title and description, and `x-labels` the names of an enum's values.
// The settings page shows the `x-main` keys and the budgets at once, and folds away every other `x-group`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[schemars(extend("x-groups" = {
    "budgets": {"en": "Budgets", "zh": "预算"},
    "cuts": {"en": "Runaway replies", "zh": "失控的回复"},
    "calls": {"en": "Repeated calls", "zh": "重复的调用"},
    "tools": {"en": "Tools", "zh": "工具"},
    "messages": {"en": "Repetition in finished messages", "zh": "已完成消息中的重复"},
    "context": {"en": "Injected context", "zh": "注入的上下文"},
    "other": {"en": "Other", "zh": "其他"},
}))]
pub struct Config {
    /// # Mode
    /// Observe only records. Remind warns the agent and cuts runaway replies. Stop also ends a turn whose calls keep looping. Deny also refuses repeated calls.
    #[schemars(extend("x-main" = true, "x-zh" = ["模式", "“观察”只记录。“提醒”会提醒代理并截断失控的回复。“终止”还会在调用持续循环时结束本轮。“拒绝”还会拒绝重复的调用。"]))]
    pub mode: Mode,
    /// # Sensitivity
    /// How soon repetition counts as a loop. Aggressive acts soonest, and Conservative latest.
    #[schemars(extend("x-main" = true, "x-zh" = ["灵敏度", "重复多快会被判定为循环。“激进”最早干预，“保守”最晚。"]))]
    pub preset: Preset,
    /// # Cut runaway replies
    /// Cut and retry a reply that loops while it streams, and stop goal rounds that only repeat themselves.
    #[schemars(extend("x-group" = "cuts", "x-zh" = ["截断失控的回复", "回复在流式输出中陷入循环时将其截断并重试；目标轮次只在重复时将其停止。"]))]
    pub cut_streams: bool,
    /// # Allow repeats that make progress
    /// A repeated call does not count when its result is new or something has changed since. When off, every identical call counts.
    #[schemars(extend("x-group" = "calls", "x-zh" = ["放行有进展的重复", "调用的结果是新的，或期间有过改动时，不计为重复。关闭后每次相同的调用都计数。"]))]
    pub progress_aware: bool,
    /// # Keep a journal
    /// Record every loop, and how it turned out, for reports and for the details of a row in Chat.
    #[schemars(extend("x-group" = "other", "x-zh" = ["记录事件日志", "记录每个循环及其结果，供报告和对话中的详情使用。"]))]
    pub journal: bool,
    /// # Language
    /// The language of notices. Auto follows the user's last message.
    #[schemars(extend("x-group" = "other", "x-zh" = ["语言", "提醒所用的语言。“自动”跟随用户的上一条消息。"]))]
    pub language: LanguageChoice,

    /// # Most requests in a task
    /// Requests to the model that one task may make, with its goal rounds and subagents.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u32", range(min = 1), extend("x-group" = "budgets", "x-zh" = ["每个任务的请求上限", "一个任务（含目标轮次和子代理）最多向模型请求多少次。"]))]
    pub max_requests: Option<u32>,
    /// # Most tokens in a task
    /// Tokens that one task may use: input, cached input and output together.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64", range(min = 1), extend("x-group" = "budgets", "x-zh" = ["每个任务的 token 上限", "一个任务最多使用多少 token，输入、命中缓存的输入和输出合计。"]))]
    pub max_tokens: Option<u64>,
    /// # Most minutes for a task
    /// Minutes from the start of a task after which no further request is sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.001), extend("x-group" = "budgets", "x-zh" = ["每个任务的时长上限", "任务开始多少分钟后不再发出请求。"]))]
    pub max_minutes: Option<f64>,

    /// # Retries after a cut
    /// Cuts in a row that are retried. The next one ends the turn.
    #[schemars(range(min = 0, max = 100), extend("x-group" = "cuts", "x-zh" = ["截断后的重试次数", "连续截断后最多重试几次，再次截断则结束本轮。"]))]
    pub cut_retries: u32,
    /// # Text handed back after a cut
    /// The most characters from before the loop that the retry gets back, as a quotation. Fewer if the context is nearly full.
    #[schemars(range(min = 0, max = 100_000), extend("x-group" = "cuts", "x-zh" = ["截断后交还的文本", "重试时以引文形式最多交还循环之前的多少个字符。上下文将满时会更少。"]))]
    pub carry_over_chars: u32,
    /// # Reasoning effort for a retry
    /// Used from the second retry in a row, or for the only one, such as off or low. Unset keeps the session's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-group" = "cuts", "x-zh" = ["重试时的思考强度", "从连续第二次重试起使用（只允许重试一次时即用于该次），例如 off 或 low。不填则沿用会话的设置。"]))]
    pub retry_reasoning_effort: Option<String>,
    /// # Temperature for a retry
    /// Used for the same retries. DeepSeek ignores it while thinking is on. Unset keeps the session's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0, max = 2), extend("x-group" = "cuts", "x-zh" = ["重试时的温度", "用于同样的重试。DeepSeek 开启思考时会忽略温度。不填则沿用会话的设置。"]))]
    pub retry_temperature: Option<f64>,
    /// # Model for a retry
    /// The id of another model of the same provider, used for the same retries. Unset keeps the session's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", extend("x-group" = "cuts", "x-zh" = ["重试时的模型", "同一提供方的另一个模型的 id，用于同样的重试。不填则沿用会话的设置。"]))]
    pub retry_model: Option<String>,

    /// # Repeats before a notice
    /// Runs of one call with an unchanged result that draw the first notice.
    #[schemars(range(min = 2), extend("x-group" = "calls", "x-zh" = ["提醒前的重复次数", "同一调用返回相同结果多少次后首次提醒。"]))]
    pub call_warn_count: u32,
    /// # Repeats before a refusal
    /// In the mode Deny, runs of one call after which it is refused, if it cannot be waiting. Unless you set it, it stays above the repeats before a notice.
    #[schemars(range(min = 3), extend("x-group" = "calls", "x-zh" = ["拒绝前的重复次数", "“拒绝”模式下，同一调用运行多少次后被拒绝（可能在等待的调用除外）。不填时自动保持在“提醒前的重复次数”之上。"]))]
    pub call_deny_count: u32,
    /// # Calls between notices
    /// Further calls with nothing new before a notice is repeated.
    #[schemars(range(min = 1), extend("x-group" = "calls", "x-zh" = ["两次提醒之间的调用数", "再有多少次没有新内容的调用后再次提醒。"]))]
    pub call_re_warn_every: u32,
    /// # Cycle window
    /// A cycle counts once this many of the latest calls have come round as often as “Rounds of a cycle” says.
    #[schemars(range(min = 2), extend("x-group" = "calls", "x-zh" = ["循环窗口", "最近这么多次调用重复达到“循环的圈数”，才算调用循环。"]))]
    pub sequence_length: u32,
    /// # Rounds of a cycle
    /// How often a sequence of calls goes round unchanged before a notice.
    #[schemars(range(min = 2), extend("x-group" = "calls", "x-zh" = ["循环的圈数", "一组调用原样重复多少圈后提醒。"]))]
    pub sequence_count: u32,
    /// # Stalled calls
    /// Calls with nothing new before a notice. One that is partly new counts for less.
    #[schemars(range(min = 2), extend("x-group" = "calls", "x-zh" = ["停滞的调用数", "多少次调用没有带来新内容后提醒。带有部分新内容的调用按不足一次计。"]))]
    pub stall_calls: u32,
    /// # Chances before a stop
    /// Refusals, repeated warnings or further idle goal rounds before the turn is ended.
    #[schemars(range(min = 1), extend("x-group" = "calls", "x-zh" = ["停止前的机会", "被拒绝、被再次提醒或目标轮次继续空转多少次后结束本轮。"]))]
    pub stop_after: u32,
    /// # Patience with waiting
    /// Counts are multiplied by this for calls that really sleep or wait, for a second or more.
    #[schemars(range(min = 1), extend("x-group" = "calls", "x-zh" = ["对等待的宽容倍数", "对确实休眠或等待一秒以上的调用，各项次数乘以此值。"]))]
    pub wait_factor: f64,
    /// # Longest wait with no change
    /// A repeated call that may be waiting for something is slowed down, and stopped only after this many minutes with no change.
    #[schemars(range(min = 0), extend("x-group" = "calls", "x-zh" = ["没有变化时最长等待多久", "可能在等待什么的重复调用会被放慢，连续这么多分钟没有变化后才会被终止。"]))]
    pub max_wait_minutes: f64,
    /// # Only these tools
    /// Tool names to track, with * as a wildcard. Empty means all.
    #[schemars(extend("x-group" = "tools", "x-zh" = ["只跟踪这些工具", "要跟踪的工具名，可用 * 通配。留空表示全部。"]))]
    pub include_tools: Vec<String>,
    /// # Tools to leave alone
    /// Tool names, or single commands such as bash: sh flaky.sh*, with * as a wildcard. Their calls are never counted, and reset no count.
    #[schemars(extend("x-main" = true, "x-zh" = ["不干预的工具", "工具名或单条命令（例如 bash: sh flaky.sh*），可用 * 通配。它们的调用既不计数，也不清零。"]))]
    pub exclude_tools: Vec<String>,
    /// # More polling tools
    /// Tool names that wait or poll, with * as a wildcard, added to the host's own.
    #[schemars(extend("x-group" = "tools", "x-zh" = ["其他轮询工具", "用于等待或轮询的工具名，可用 * 通配，追加在宿主自带的之后。"]))]
    pub polling_tools: Vec<String>,
    /// # More ignored arguments
    /// For each tool pattern, the arguments that do not make a call different, added to the host's own labels.
    #[schemars(extend("x-group" = "tools", "x-zh" = ["其他忽略的参数", "按工具名模式列出不影响调用是否相同的参数，追加在宿主自带的标签之后。"]))]
    pub ignore_arguments: BTreeMap<String, Vec<String>>,

    /// # Density threshold
    /// The share of repeated lines at which a finished message draws a notice. Unset, it follows the sensitivity: 0.5, 0.35 or 0.25.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64", range(min = 0.05, max = 1), extend("x-group" = "messages", "x-zh" = ["密度阈值", "已完成的消息中重复行达到此比例时提醒。不填则随灵敏度取 0.5、0.35 或 0.25。"]))]
    pub repeat_density: Option<f64>,
    /// # Density window
    /// Lines in the sliding window over which density is measured.
    #[schemars(range(min = 4, max = 100), extend("x-group" = "messages", "x-zh" = ["密度窗口", "计算密度所用滑动窗口的行数。"]))]
    pub window: u32,
    /// # Repeats of one line
    /// Copies of one line that draw a notice when they make up half of a message.
    #[schemars(range(min = 2, max = 100), extend("x-group" = "messages", "x-zh" = ["单行重复次数", "同一行出现这么多次且占消息一半时提醒。"]))]
    pub line_repeat_threshold: u32,
    /// # Repeats across the history
    /// Copies of one line that mark the history as polluted when they make up 30% of the model's earlier output.
    #[schemars(range(min = 3, max = 500), extend("x-group" = "messages", "x-zh" = ["历史中的重复次数", "同一行出现这么多次且占模型既往输出的 30% 时，视为历史已被污染。"]))]
    pub context_line_repeat_threshold: u32,
    /// # Shortest message judged
    /// Finished messages with fewer characters than this are not judged.
    #[schemars(range(min = 1, max = 100_000), extend("x-group" = "messages", "x-zh" = ["参与判定的最短消息", "字符数少于此值的已完成消息不参与判定。"]))]
    pub min_chars: u32,
    /// # Equal replies in a row
    /// A notice comes at each multiple of this many equal replies.
    #[schemars(range(min = 2, max = 100), extend("x-group" = "messages", "x-zh" = ["连续相同的回复数", "连续相同的回复每达到此数的整数倍就提醒一次。"]))]
    pub cross_step_threshold: u32,

    /// # Copies of injected text
    /// How often the same injected text arrives before a notice.
    #[schemars(range(min = 2), extend("x-group" = "context", "x-zh" = ["注入文本的重复次数", "同一段注入文本出现多少次后提醒。"]))]
    pub duplicate_text_threshold: u32,
    /// # Window for injected text
    /// Milliseconds within which those copies must arrive.
    #[schemars(range(min = 1000), extend("x-group" = "context", "x-zh" = ["注入文本的时间窗口", "这些重复须在多少毫秒内出现。"]))]
    pub duplicate_text_window_ms: u64,
    /// # Pause between such notices
    /// Milliseconds before the same injected text draws another notice.
    #[schemars(range(min = 0), extend("x-group" = "context", "x-zh" = ["此类提醒的间隔", "同一段注入文本再次触发提醒前至少间隔多少毫秒。"]))]
    pub duplicate_text_cooldown_ms: u64,
    /// # Shortest injected text judged
    /// Injected text with fewer characters than this is not counted.
    #[schemars(range(min = 1), extend("x-group" = "context", "x-zh" = ["参与判定的最短注入文本", "字符数少于此值的注入文本不计数。"]))]
    pub minimum_duplicate_chars: u32,

    /// # Log every decision
    /// Write each decision to the host's log and to standard error.
    #[schemars(extend("x-group" = "other", "x-zh" = ["记录每个判定", "把每个判定写入宿主日志和标准错误。"]))]
    pub debug: bool,

    /// The keys that were given a value. The counts that were not follow them.
    #[serde(skip)]
    pub written: Vec<String>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            mode: Mode::Stop,
            preset: Preset::Balanced,
            cut_streams: true,
            progress_aware: true,
            journal: true,
            language: LanguageChoice::Auto,
            max_requests: None,
            max_tokens: None,
            max_minutes: None,
            cut_retries: 2,
            carry_over_chars: 100_000,
            retry_reasoning_effort: None,
            retry_temperature: None,
            retry_model: None,
            call_warn_count: 6,
            call_deny_count: 10,
            call_re_warn_every: 5,
            sequence_length: 4,
            sequence_count: 3,
            stall_calls: 5,
            stop_after: 3,
            wait_factor: 5.0,
            max_wait_minutes: 15.0,
            include_tools: Vec::new(),
            exclude_tools: Vec::new(),
            polling_tools: Vec::new(),
            ignore_arguments: BTreeMap::new(),
            repeat_density: None,
            window: 12,
            line_repeat_threshold: 6,
            context_line_repeat_threshold: 20,
            min_chars: 120,
            cross_step_threshold: 3,
            duplicate_text_threshold: 3,
            duplicate_text_window_ms: 120_000,
            duplicate_text_cooldown_ms: 30_000,
            minimum_duplicate_chars: 80,
            debug: false,
            written: Vec::new(),
        }
    }
}

impl Config {
    /// The JSON Schema of a `config` block, with nothing behind a reference.
    pub fn schema() -> &'static Value {
        static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
            let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
            settings.into_generator().into_root_schema_for::<Config>().to_value()
        });
        &SCHEMA
    }

    /// The name of every key.
    pub fn keys() -> impl Iterator<Item = &'static str> {
        Self::schema()["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str)
    }

    pub(crate) fn max_wait_ms(&self) -> u64 {
        (self.max_wait_minutes * 60_000.0) as u64
    }

    /// The keys that matter most, with their values, on one line.
    pub fn outline(&self) -> String {
        let values = json!(self);
        ["mode", "preset", "cutStreams"]
            .map(|key| format!("{key} {}", values[key]))
            .join(", ")
            .replace('"', "")
    }
}
