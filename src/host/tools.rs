//! The host's own tools. Of any other tool nothing is assumed: `description` may be its payload.

use crate::detect::calls::{Tool, ToolKind};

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
    (ToolKind::Writer, "edit write"),
    (ToolKind::Editor, "str_replace_editor"),
    (ToolKind::Reader, POLLS),
    (
        ToolKind::Reader,
        "cordis_inspect_list cordis_inspect_query cordis_inspect_self glob grep list_mcp_resource_templates \
         list_mcp_resources list_subagent_models read read_image read_mcp_resource session_event_read \
         session_event_search session_event_trace session_search session_trace skill team_task_get todo_write \
         web_fetch web_search",
    ),
    (
        ToolKind::Other,
        "cordis_define cordis_run cordis_stop cordis_undefine create_goal create_worktree \
         exit_plan_mode interrupt_agent job_kill load_workspace_dependencies plugin_manager present ralph schedule_create \
         schedule_delete schedule_update structured_output team_task_create team_task_update terminal_close \
         terminal_open terminal_send terminal_signal update_goal workflow working_directory",
    ),
];

/// What the host's tool `name` does, or `None` if the host has no such tool.
pub fn kind_of(name: &str) -> Option<ToolKind> {
    KINDS.iter().find(|(_, names)| super::is_listed(names, name)).map(|&(kind, _)| kind)
}

/// Whether the `result` of a question holds the person's answer, and not the remark that none came in time.
pub fn is_answered(result: &str) -> bool {
    !result.starts_with(r#"{"pending":true"#)
}

/// What is known of the tool `name`.
pub fn describe(name: &str) -> Tool<'_> {
    let kind = kind_of(name).unwrap_or(ToolKind::Other);
    let labels: &[&str] = match (kind, name) {
        (_, "job_kill") => &["reason"],
        (ToolKind::Other, _) | (_, "send_message" | "spawn_teammate") => &[],
        (ToolKind::Shell | ToolKind::Program | ToolKind::Delegate, _) => {
            &["description", "justification", "timeoutMs", "timeout_ms", "timeout"]
        }
        _ => &["justification", "timeoutMs", "timeout_ms", "timeout"],
    };
    let handle = match name {
        "job_output" | "job_kill" => Some("job_id"),
        "send_message" | "interrupt_agent" => Some("agent_id"),
        _ => None,
    };
    Tool { name, kind, polls: super::is_listed(POLLS, name), labels: labels.to_vec(), handle }
}
