//! Tells from a shell command's words whether it reads, waits, does nothing, or may change something.
//! This is no parser. Whatever it does not recognise may change the world, which only delays a finding.

use std::sync::LazyLock;

use regex::bytes::Regex;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::call::Effect;

/// Quoted text, and redirections that write no file.
static INERT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?s-u)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[\d&]?>>?\s*(?:/dev/null|\$null|&\d)"#)
        .expect("a valid pattern")
});

pub(super) struct Command {
    pub(super) effect: Effect,
    pub(super) waits: bool,
    pub(super) sleeps_ms: Option<u64>,
    pub(super) subject: u64,
}

pub(super) fn read(command: &str) -> Command {
    // A here-document is data. What follows it is not read, so it may do anything.
    let (head, has_document) = match command.find("<<") {
        Some(at) => (&command[..command[at..].find('\n').map_or(command.len(), |end| at + end)], true),
        None => (command, false),
    };
    let bare = String::from_utf8_lossy(&INERT.replace_all(head.as_bytes(), b" _ ")).to_ascii_lowercase();
    let mut effect = match () {
        () if bare.contains('>') => Effect::Writes,
        () if has_document || head.contains("$(") || head.contains('`') => Effect::MayChange,
        () if head.contains('$') => Effect::Reads,
        () => Effect::Nothing,
    };
    let (mut waits, mut sleeps_ms) = (false, None);
    for part in bare.split([';', '|', '&', '\n', '(', ')', '{', '}']) {
        let words: Vec<&str> = part.split_whitespace().skip_while(|word| is_preamble(word)).collect();
        let Some((&path, arguments)) = words.split_first() else { continue };
        let program = path.rsplit('/').next().unwrap_or(path);
        effect = effect.max(effect_of(program, arguments));
        if matches!(program, "sleep" | "start-sleep") {
            waits = true;
            sleeps_ms = sleeps_ms.max(duration_ms(arguments));
        }
        waits |= blocks(program, arguments);
    }
    let subject = match effect {
        Effect::Nothing => {
            hash_all(command.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty()))
        }
        _ => hash_all(head.split([' ', '\'', '"']).filter(|word| is_path(word))),
    };
    Command { effect, waits, sleeps_ms, subject }
}

fn hash_all<'a>(parts: impl Iterator<Item = &'a str>) -> u64 {
    parts.fold(0, |hash, part| xxh3_64_with_seed(part.as_bytes(), hash))
}

/// A word that could name a file, as opposed to an option, a count or a range such as `10,40p`.
fn is_path(word: &str) -> bool {
    let is_range = word.trim_end_matches('p').chars().all(|c| c.is_ascii_digit() || ",+$|".contains(c));
    !is_range && !word.starts_with('-') && !matches!(word, "cat" | "sed" | "head" | "tail" | "nl")
}

/// Words that stand before the program's name.
fn is_preamble(word: &str) -> bool {
    word.contains('=')
        || matches!(word, "if" | "then" | "else" | "elif" | "while" | "until" | "do" | "!" | "time" | "sudo")
}

fn effect_of(program: &str, arguments: &[&str]) -> Effect {
    let has =
        |options: &[&str]| arguments.iter().any(|word| options.iter().any(|option| word.starts_with(option)));
    match program {
        _ if program.starts_with('#') => Effect::Nothing,
        "echo" | "printf" | "true" | ":" | "cd" | "sleep" | "exit" | "fi" | "done" | "start-sleep"
        | "write-host" | "write-output" | "set-location" => Effect::Nothing,
        "sed" | "perl" if has(&["-i", "-pi", "--in-place"]) => Effect::Writes,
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
        | "wait" | "basename" | "dirname" | "realpath" | "md5sum" | "sha256sum" | "od" | "get-content"
        | "get-childitem" | "get-item" | "get-process" | "get-location" | "get-date" | "select-string"
        | "select-object" | "test-path" => Effect::Reads,
        _ => Effect::MayChange,
    }
}

/// Whether the command blocks until something else happens.
fn blocks(program: &str, arguments: &[&str]) -> bool {
    let is_waiting =
        |word: &str| matches!(word, "wait" | "watch" | "inotifywait") || word.starts_with("wait-");
    let has_subcommands = matches!(program, "kubectl" | "docker" | "gh" | "aws" | "az" | "gcloud" | "npx");
    is_waiting(program)
        || (has_subcommands && arguments.iter().any(|word| is_waiting(word.trim_start_matches('-'))))
        || (program == "timeout" && arguments.iter().any(|word| matches!(*word, "tail" | "sleep" | "/t")))
}

/// The argument of `sleep` or `Start-Sleep`, when it is written out.
fn duration_ms(arguments: &[&str]) -> Option<u64> {
    let amount = arguments.last()?;
    let unit_ms = match amount.chars().last()? {
        _ if arguments[0].starts_with("-m") => 1.0,
        'm' => 60e3,
        'h' => 3600e3,
        _ => 1e3,
    };
    amount.trim_end_matches(['s', 'm', 'h']).parse::<f64>().ok().map(|amount| (amount * unit_ms) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_told_apart_by_what_they_may_do() {
        let cases = [
            ("echo 'step 3; rm -rf x > y'", Effect::Nothing),
            ("cd src && true # thinking", Effect::Nothing),
            ("echo $HOME", Effect::Reads),
            ("LC_ALL=C /bin/grep -rn 'a|b' src 2>/dev/null | head -5", Effect::Reads),
            ("git --no-pager diff 2>&1", Effect::Reads),
            ("Get-Content a.txt | Select-String x", Effect::Reads),
            ("curl -sS localhost:8080/health", Effect::Reads),
            ("curl -X POST localhost:8080/reset", Effect::MayChange),
            ("git commit -m 'status'", Effect::MayChange),
            ("find . -name '*.o' -delete", Effect::MayChange),
            ("echo \"$(make)\"", Effect::MayChange),
            ("cat <<EOF | python3\nprint(1)\nEOF", Effect::MayChange),
            ("npm test", Effect::MayChange),
            ("echo 1 >> notes.txt", Effect::Writes),
            ("sed -i s/a/b/ x.py && pytest", Effect::Writes),
        ];
        for (command, effect) in cases {
            assert_eq!(read(command).effect, effect, "{command}");
        }
    }

    #[test]
    fn waits_are_recognised_with_their_length() {
        let cases = [
            ("sleep 30; cat build.log", true, Some(30_000)),
            ("until test -f done; do sleep 2m; done", true, Some(120_000)),
            ("Start-Sleep -Milliseconds 250", true, Some(250)),
            ("sleep $DELAY", true, None),
            ("kubectl wait --for=condition=ready pod/web", true, None),
            ("grep -rn sleep src", false, None),
            ("echo 'sleep 5'", false, None),
        ];
        for (command, waits, sleeps_ms) in cases {
            let read = read(command);
            assert_eq!((read.waits, read.sleeps_ms), (waits, sleeps_ms), "{command}");
        }
    }
}
