//! Tells from a shell command's words whether it reads, sleeps, does nothing, or may change something.
//! This is no parser. Whatever it does not recognise may change the world, which only delays a finding.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::programs::effect_of;
use super::tool::Effect;
use crate::detect::words::hash_all;

const QUOTED: &str = r#"'[^']*'|"(?:[^"\\]|\\.)*"|\\."#;

/// A comment or a variable that only numbers the attempt, or else quoted text, which holds neither.
static COMMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"((?:^|[ \t\n]+)(?:#[^\n]*|(?i-u:(?:attempt|try|nonce)=\w+ )))"));
/// Quoted text, and redirections that write no file.
static INERT: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9&]?>>?[ \t]*(?:/dev/null|\$null|&[0-9])"));
/// The end of a pipeline, or else quoted text.
static PIPELINE_END: LazyLock<Regex> = LazyLock::new(|| pattern(r"(;|&&|\|\||\n)"));

/// Where a download is saved.
static DESTINATION: LazyLock<Regex> = LazyLock::new(|| {
    let fetch = r"(?:curl|wget|(?i-u:invoke-webrequest|iwr))(?: [^|]*?)??";
    Regex::new(&format!(r"^({fetch}) (?:-[a-zA-Z]*[oO] |--output[ =]|(?i-u:-outfile) |> ?)[^ ]+"))
        .expect("a valid pattern")
});

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?s){QUOTED}|{source}")).expect("a valid pattern")
}

pub(super) struct Command<'a> {
    /// The command without its comments.
    pub(super) code: String,
    pub(super) effect: Effect,
    /// The longest sleep whose length is written out.
    pub(super) sleeps_ms: Option<u64>,
    /// Equal for commands that read the same files, or do nothing in the same words.
    pub(super) subject: u64,
    /// Equal for commands that differ only in where they save a download, or in pipelines which do nothing.
    pub(super) core: Option<u64>,
    /// Whether all that it does is fetch something into a file.
    pub(super) downloads: bool,
    /// The path and the text of a here-document or an `echo` that is saved as a file.
    pub(super) document: Option<(&'a str, &'a str)>,
}

pub(super) fn read(command: &str) -> Command<'_> {
    // A here-document is data. What follows it is not read, so it may do anything.
    let opening = command.find("<<");
    let body_at = opening.and_then(|at| Some(at + command[at..].find('\n')?));
    let (full_head, body) = command.split_at(body_at.unwrap_or(command.len()));
    let head = without_comments(full_head);
    let head = head.trim();

    let mut effect = if opening.is_some() { Effect::MayChange } else { Effect::Nothing };
    let (mut sleeps_ms, mut working, mut operands) = (None, Vec::new(), Vec::new());
    for text in pipelines(head) {
        let pipeline = Pipeline::read(text);
        (effect, sleeps_ms) = (effect.max(pipeline.effect), sleeps_ms.max(pipeline.sleeps_ms));
        if pipeline.effect != Effect::Nothing {
            working.push(DESTINATION.replace(text, "$1"));
            operands.extend(text.split(|c| " '\"()[]{}|".contains(c)).filter(|word| is_operand(word)));
        }
    }
    let subject = match effect {
        Effect::Nothing => hash_all(head.split(|c: char| c.is_ascii_digit()).filter(|part| !part.is_empty())),
        _ => hash_all(operands),
    };
    let core = (!working.is_empty()).then(|| hash_all(working.iter().map(AsRef::as_ref).chain([body])));
    let downloads = core.is_some() && working.iter().all(|text| matches!(text, Cow::Owned(_)));
    let content = if body.is_empty() { echoed(full_head) } else { Some(body) };
    let document = saved_path(full_head).zip(content);
    Command { code: [head, body].concat(), effect, sleeps_ms, subject, core, downloads, document }
}

fn without_comments(text: &str) -> Cow<'_, str> {
    if !text.contains(['#', '=']) {
        return text.into();
    }
    COMMENT
        .replace_all(text, |found: &Captures| if found.get(1).is_some() { "" } else { &found[0] }.to_owned())
}

fn pipelines(text: &str) -> impl Iterator<Item = &str> {
    let is_end = |found: &regex::Match| !found.as_str().starts_with(['\'', '"', '\\']);
    let ends = PIPELINE_END.find_iter(text).filter(is_end).map(|found| (found.start(), found.end()));
    ends.chain([(text.len(), text.len())])
        .scan(0, |start, (end, next)| Some(text[std::mem::replace(start, next)..end].trim()))
}

/// The file after the last `>` on the last line of `head`, unless that appends.
fn saved_path(head: &str) -> Option<&str> {
    let (before, after) = head.lines().last()?.rsplit_once('>')?;
    after.split_whitespace().next().filter(|path| !before.ends_with('>') && !path.starts_with('&'))
}

/// What a command that consists of one `echo` or `printf` writes.
fn echoed(head: &str) -> Option<&str> {
    let text = ["echo ", "printf "].iter().find_map(|program| head.strip_prefix(program))?;
    pipelines(head).nth(1).is_none().then_some(text.rsplit_once('>')?.0)
}

struct Pipeline {
    effect: Effect,
    sleeps_ms: Option<u64>,
}

impl Pipeline {
    fn read(text: &str) -> Self {
        let bare = INERT.replace_all(text, " _ ").to_ascii_lowercase();
        let mut effect = match () {
            () if bare.contains('>') => Effect::Writes,
            () if text.contains("$(") || text.matches('`').count() > 1 => Effect::MayChange,
            () if text.contains('$') => Effect::Reads,
            () => Effect::Nothing,
        };
        let mut sleeps_ms = None;
        for (index, stage) in bare.split(['|', '&', '(', '{']).enumerate() {
            // What follows a closing bracket indexes or formats the value, as in `(gc a)[0..9]`.
            let stage = stage.split([')', '}']).next().unwrap_or(stage);
            let words: Vec<&str> = stage.split_whitespace().collect();
            let words = if let [_, "=", value @ ..] = &words[..] { value } else { &words };
            let start = words.iter().position(|word| !is_preamble(word)).unwrap_or(words.len());
            let Some((&path, arguments)) = words[start..].split_first() else { continue };
            let is_value = path.starts_with("$_")
                || (path.starts_with('$') && path.contains('['))
                || (index > 0 && path == "_" && arguments.is_empty());
            let program = path.rsplit('/').next().unwrap_or(path);
            effect = effect.max(if is_value { Effect::Reads } else { effect_of(program, arguments) });
            if matches!(program, "sleep" | "start-sleep") {
                sleeps_ms = sleeps_ms.max(duration_ms(arguments));
            }
        }
        Self { effect, sleeps_ms }
    }
}

/// A word that could name a file or a pattern, as opposed to a program, an option or a range such as `10,40p`.
fn is_operand(word: &str) -> bool {
    let is_range = word.trim_end_matches('p').chars().all(|c| c.is_ascii_digit() || ",+$.=".contains(c));
    !is_range
        && !word.starts_with(['-', '$', '`'])
        && effect_of(&word.to_ascii_lowercase(), &[]) == Effect::MayChange
}

/// Words that come before the program's name.
fn is_preamble(word: &str) -> bool {
    word.contains('=')
        || matches!(word, "if" | "then" | "else" | "elif" | "while" | "until" | "do" | "!" | "time" | "sudo")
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
            ("sed -Ei 's/a/b/' x.py", Effect::Writes),
            ("perl -0pi.bak -e 's/a/b/' x.py", Effect::Writes),
            ("sed -n --silent 1,5p x.py", Effect::Reads),
            ("(Get-Content a.txt)[0..60] -join \"`n\"", Effect::Reads),
            ("$lines = gc a.txt; $lines[3..9] | % { $_.Trim() } | Out-String", Effect::Reads),
            ("[System.IO.File]::ReadAllText('a.txt')", Effect::Reads),
            ("Get-ChildItem | ForEach-Object { Remove-Item $_ }", Effect::MayChange),
            ("$PYTHON setup.py", Effect::MayChange),
            ("sed -i s/a/b/ x.py && pytest", Effect::Writes),
        ];
        for (command, effect) in cases {
            assert_eq!(read(command).effect, effect, "{command}");
        }
    }

    #[test]
    fn sleeps_are_recognised_with_their_length() {
        let cases = [
            ("sleep 30; cat build.log", Some(30_000)),
            ("until test -f done; do sleep 2m; done", Some(120_000)),
            ("Start-Sleep -Milliseconds 250", Some(250)),
            ("sleep $DELAY", None),
            ("grep -rn sleep src", None),
            ("echo 'a; sleep 5'", None),
        ];
        for (command, sleeps_ms) in cases {
            assert_eq!(read(command).sleeps_ms, sleeps_ms, "{command}");
        }
    }

    #[test]
    fn only_real_comments_are_left_out() {
        assert_eq!(read("# it's try 2\nmake all # again").code, "make all");
        for command in ["git commit -m 'fix #2'", "curl a.test/#top", "echo ${#names}", "cat <<E\n# Title\nE"]
        {
            assert_eq!(read(command).code, command);
        }
    }
}
