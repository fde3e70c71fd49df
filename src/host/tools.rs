//! The host's own tools. Of any other tool nothing is assumed: `description` may be its payload.

use std::sync::LazyLock;

use memchr::memmem;
use regex::Regex;

use crate::detect::calls::{Answer, ToolKind};

/// What is known of a tool.
#[derive(Clone, Debug)]
pub struct Tool<'a> {
    /// Its name.
    pub name: &'a str,
    /// What it does.
    pub kind: ToolKind,
    /// Whether it is there to be called until something happens.
    pub polls: bool,
    /// Arguments that do not change what runs.
    pub labels: Vec<&'a str>,
}

/// Tools that are there to be called until something happens.
const POLLS: &str = "get_goal job_list job_output list_agents schedule_list team_task_list terminal_list terminal_read wait_agent";

const KINDS: [(ToolKind, &str); 9] = [
    (ToolKind::Shell, "bash pwsh"),
    (ToolKind::Program, "run_code"),
    (
        ToolKind::Delegate,
        "send_message spawn_teammate subagent subagent_claude_code subagent_codex subagent_fork",
    ),
    (ToolKind::Question, "ask_user_question"),
    (ToolKind::Editor, "apply_patch edit str_replace_editor write"),
    (ToolKind::Viewer, POLLS),
    (ToolKind::Viewer, "read_mcp_resource team_task_get web_fetch web_search"),
    (
        ToolKind::Reader,
        "cordis_inspect_list cordis_inspect_query cordis_inspect_self glob grep list_mcp_resource_templates \
         list_mcp_resources list_subagent_models read read_image session_event_read \
         session_event_search session_event_trace session_search session_trace skill todo_write",
    ),
    (
        ToolKind::Other,
        "cordis_define cordis_run cordis_stop cordis_undefine create_goal create_worktree \
         exit_plan_mode interrupt_agent job_kill load_workspace_dependencies plugin_manager present ralph schedule_create \
         schedule_delete schedule_update structured_output team_task_create team_task_update terminal_close \
         terminal_open terminal_send terminal_signal update_goal workflow working_directory",
    ),
];

/// Another tool is taken to look at something if its name has one of these verbs.
const LOOKING_VERBS: &str = "find get list lookup read recall screenshot search show snapshot view";

/// How the host's shells and jobs close a result that went wrong. An exit code may follow.
const BAD_ENDINGS: [&str; 9] = [
    "[exit code: ",
    "[Command finished with exit code ",
    "[shell exited: code ",
    "[timed out after",
    "[Command timed out",
    "[killed by signal",
    "[shell killed by signal",
    "[stopped: ",
    "[still running after",
];
/// The host's remarks on a result take at most this many lines at its end.
const CLOSING_LINES: usize = 5;

/// What the host puts into a result that would pass for progress: where it has saved a large one, which differs on
/// every run, and the limit that a goal's rounds head for whether or not the work gets anywhere.
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r#"\[[a-z ]+; full output: [^\n]*\]|Full [a-z]+ result stored at: [^\n]*|"maxGoalRounds": ?[0-9]+"#,
    )
    .expect("a valid pattern")
});
/// These are far quicker to rule out.
static ASIDE_MARKS: LazyLock<[memmem::Finder; 3]> =
    LazyLock::new(|| ["; full output: ", " result stored at: ", "maxGoalRounds"].map(memmem::Finder::new));

/// What the host's tool `name` does, or `None` if the host has no such tool.
pub fn kind_of(name: &str) -> Option<ToolKind> {
    KINDS.iter().find(|(_, names)| super::is_listed(names, name)).map(|&(kind, _)| kind)
}

/// Whether the `result` of a question holds the person's answer, and not the remark that none came in time.
pub fn is_answered(result: &str) -> bool {
    !result.starts_with(r#"{"pending":true"#)
}

/// Whether a call was refused by this plugin, whose own words are never evidence.
pub fn is_own_refusal(result: &str, is_error: bool) -> bool {
    is_error && result.trim_start_matches("Error: ").starts_with(crate::PREFIX)
}

/// What the host states about a call that returned `result`.
pub fn answer(result: &str, is_error: bool) -> Answer<'_> {
    let (mut text, mut failed, mut exit_code) = (result.trim_end(), is_error, 0);
    let mut rest = text;
    for _ in 0..CLOSING_LINES {
        let (before, line) = rest.rsplit_once('\n').unwrap_or(("", rest));
        if let Some(detail) = BAD_ENDINGS.iter().find_map(|ending| line.strip_prefix(ending)) {
            let code = detail.trim_end_matches(']').parse().ok();
            failed |= code != Some(0);
            (text, exit_code) = code.map_or((text, exit_code), |code| (before, code));
        }
        rest = before;
    }
    let text = text.strip_prefix("(no output)").unwrap_or(text);
    let has_aside = ASIDE_MARKS.iter().any(|mark| mark.find(text.as_bytes()).is_some());
    Answer { text: if has_aside { ASIDE.replace_all(text, "") } else { text.into() }, failed, exit_code }
}

/// What is known of the tool `name`.
pub fn describe(name: &str) -> Tool<'_> {
    let own_kind = kind_of(name);
    let labels: &[&str] = match (own_kind.unwrap_or(ToolKind::Other), name) {
        (_, "job_kill") => &["reason"],
        (ToolKind::Other, _) | (_, "send_message" | "spawn_teammate") => &[],
        (ToolKind::Shell | ToolKind::Program | ToolKind::Delegate, _) => {
            &["description", "justification", "timeoutMs", "timeout_ms", "timeout"]
        }
        _ => &["justification", "timeoutMs", "timeout_ms", "timeout"],
    };
    let kind = own_kind.unwrap_or_else(|| {
        let action = name.rsplit("__").next().unwrap_or(name).to_ascii_lowercase();
        let looks = action.split(['_', '-', '.']).any(|word| super::is_listed(LOOKING_VERBS, word));
        if looks { ToolKind::Viewer } else { ToolKind::Other }
    });
    Tool { name, kind, polls: super::is_listed(POLLS, name), labels: labels.to_vec() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_hosts_own_asides_are_left_out_of_a_result() {
        let errors = "\n[stderr]".to_owned() + &"\nno such table".repeat(9);
        let cases = [
            (format!("rows\n[output truncated; full output: /tmp/a1]{errors}"), format!("rows\n{errors}")),
            (
                "a\n(Omitted 9 bytes. Full formatted result stored at: /b2. Use read.)\nz".into(),
                "a\n(Omitted 9 bytes. \nz".into(),
            ),
            (
                r#"{"goal":{"maxGoalRounds":256,"phase":"paused"}}"#.into(),
                r#"{"goal":{,"phase":"paused"}}"#.into(),
            ),
            (r#"{"maxGoalRounds": 9}"#.into(), "{}".into()),
            ("see the full output: log\n3 passed".into(), "see the full output: log\n3 passed".into()),
        ];
        for (result, said) in cases {
            assert_eq!(answer(&result, false).text, said);
        }
    }
}
