//! The host's own tools. Of any other tool nothing is assumed: `description` may be its payload.

use crate::detect::calls::{Tool, ToolKind};

/// What is known of the tool `name`.
pub fn describe(name: &str) -> Tool<'_> {
    let kind = match name {
        "bash" | "pwsh" => ToolKind::Shell,
        "edit" | "write" => ToolKind::Writer,
        "str_replace_editor" => ToolKind::Editor,
        "read"
        | "read_image"
        | "glob"
        | "grep"
        | "web_fetch"
        | "web_search"
        | "skill"
        | "todo_write"
        | "read_mcp_resource"
        | "list_mcp_resources"
        | "list_mcp_resource_templates"
        | "list_subagent_models"
        | "cordis_inspect_list"
        | "cordis_inspect_query" => ToolKind::Reader,
        _ => ToolKind::Unknown,
    };
    let polls = matches!(
        name,
        "job_output"
            | "job_list"
            | "list_agents"
            | "get_goal"
            | "schedule_list"
            | "wait_agent"
            | "terminal_read"
    );
    let labels: &[&str] = match name {
        "bash" | "pwsh" | "run_code" | "subagent" | "subagent_fork" => {
            &["description", "justification", "timeoutMs", "timeout_ms", "timeout"]
        }
        _ if polls || kind != ToolKind::Unknown => &["justification", "timeoutMs", "timeout_ms", "timeout"],
        _ => &[],
    };
    Tool { name, kind, polls, labels: labels.to_vec() }
}
