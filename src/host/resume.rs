//! The command that goes on with a session.

/// The first release whose headless runner takes `--session-id` is the first to write this format.
const FIRST_FORMAT: u64 = 4;

/// The command that resumes the session `id`, if a host that writes logs of `log_version` has one. The host
/// refuses it in any other `folder` than the session's own.
pub fn resume_command(profile: &str, id: &str, folder: &str, log_version: u64) -> Option<String> {
    let [profile, id, folder] = [profile, id, folder].map(shell_word);
    let command = format!("cd {} && dsh --profile {} --session-id {} Continue", folder?, profile?, id?);
    (log_version >= FIRST_FORMAT).then_some(command)
}

/// `text` as one argument, unless it cannot be shown as it is or would pass for an option.
fn shell_word(text: &str) -> Option<String> {
    let is_bare = text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    (!text.is_empty() && !text.starts_with('-') && crate::quote::plain(text) == text)
        .then(|| if is_bare { text.into() } else { format!("'{}'", text.replace('\'', r"'\''")) })
}
