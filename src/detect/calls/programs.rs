//! The programs and PowerShell commands that are known to write, only to read, or to do nothing.

use super::tool::Effect;

/// What `program` may do with these lower-cased `arguments`.
pub(super) fn effect_of(program: &str, arguments: &[&str]) -> Effect {
    let has =
        |options: &[&str]| arguments.iter().any(|word| options.iter().any(|option| word.starts_with(option)));
    match program {
        _ if program.starts_with('#') => Effect::Nothing,
        "echo" | "printf" | "true" | ":" | "cd" | "sleep" | "exit" | "fi" | "done" | "start-sleep"
        | "write-host" | "write-output" | "set-location" => Effect::Nothing,
        "sed" | "perl" if has(&["--in-place"]) || arguments.iter().any(|word| edits_in_place(word)) => {
            Effect::Writes
        }
        "tee" | "patch" | "set-content" | "add-content" | "out-file" => Effect::Writes,
        "find" if has(&["-delete", "-exec", "-ok", "-fprint"]) => Effect::MayChange,
        "sort" if has(&["-o"]) => Effect::MayChange,
        "awk" if has(&["-i"]) => Effect::MayChange,
        // Options are lower-cased, so only those that no writing option resembles are let through.
        "curl"
            if arguments.iter().all(|word| {
                word.strip_prefix('-').is_none_or(|o| o.trim_matches(['s', 'l', 'i', 'v']).is_empty())
            }) =>
        {
            Effect::Reads
        }
        "git" | "docker" | "kubectl" | "systemctl" => {
            match arguments.iter().find(|word| !word.starts_with('-')) {
                Some(
                    &("status" | "diff" | "log" | "show" | "blame" | "grep" | "ls-files" | "rev-parse"
                    | "ps" | "logs" | "inspect" | "images" | "get" | "describe"),
                ) => Effect::Reads,
                _ => Effect::MayChange,
            }
        }
        "cat" | "head" | "tail" | "sed" | "awk" | "nl" | "less" | "more" | "grep" | "egrep" | "rg"
        | "find" | "fd" | "ls" | "dir" | "tree" | "pwd" | "stat" | "file" | "wc" | "sort" | "uniq"
        | "cut" | "tr" | "diff" | "cmp" | "jq" | "which" | "type" | "whoami" | "date" | "uname"
        | "printenv" | "ps" | "pgrep" | "lsof" | "du" | "df" | "test" | "[" | "[[" | "false" | "seq"
        | "wait" | "basename" | "dirname" | "realpath" | "md5sum" | "sha256sum" | "od" | "tac" | "xxd"
        | "column" => Effect::Reads,
        _ if reads_in_powershell(program) => Effect::Reads,
        _ => Effect::MayChange,
    }
}

/// Whether `word` is a group of short options with `i` among them, such as `-Ei` or `-0pi.bak`.
fn edits_in_place(word: &str) -> bool {
    let options = word.strip_prefix('-').unwrap_or("");
    options.trim_start_matches(|c: char| "enprsuzlaw".contains(c) || c.is_ascii_digit()).starts_with('i')
}

/// PowerShell names a command by its verb, and the verb tells what it does.
fn reads_in_powershell(program: &str) -> bool {
    const VERBS: &str = "get select where foreach sort group measure compare format test resolve split join convertto convertfrom";
    const ALIASES: &str =
        "gc gci gi sls select where foreach measure ft fl % ? findstr out-string out-host out-null";
    let is_in = |list: &str, word: &str| list.split(' ').any(|entry| entry == word);
    is_in(ALIASES, program)
        || program.split_once('-').is_some_and(|(verb, _)| is_in(VERBS, verb))
        || program.contains("]::read")
}
