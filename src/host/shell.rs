//! Tells from a shell command's words what it may do and see. This is no parser: whatever it does not
//! recognise may change and see anything, which only delays a finding.

use std::sync::LazyLock;

use regex::Regex;

use super::is_listed as has;
use crate::detect::calls::Effect;

/// Programs that only print their arguments or steer the shell.
const IDLE: &str = "echo printf true : sleep exit fi done start-sleep write-host write-output";
/// Programs that read files, or their input.
const FILE_READERS: &str = "cd cat head tail sed awk nl less more grep egrep rg find fd ls dir tree pwd stat file wc \
    sort uniq cut tr diff cmp jq which type du test [ [[ false seq basename dirname realpath md5sum sha256sum od tac \
    xxd column gc gci gi sls select where foreach measure % ? findstr get-content get-childitem get-item test-path \
    select-object select-string where-object foreach-object sort-object measure-object out-string set-location";
const FILE_WRITERS: &str = "tee patch cp mv rm mkdir touch chmod set-content add-content out-file";
const GIT_READERS: &str = "status diff log show blame grep ls-files rev-parse";
const PREAMBLE: &str = "if then else elif while until do ! time sudo xargs";
/// Files that show the machine and not the workspace.
const OUTSIDE: [&str; 4] = [" /proc/", " /sys/", " /run/", " /var/log/"];

/// Quoted text, or else a comment, a redirection that writes no file, or a mark between programs.
static SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"'[^']*'|"(?:[^"\\]|\\.)*"|\\."#;
    Regex::new(&format!(
        r"(?s){quoted}|(?:^|[ \t]+)#[^\n]*|\n#[^\n]*|[0-9&]?>>? ?(?:/dev/null|\$null|&[0-9])|&&|\|\||[;\n]"
    ))
    .expect("a valid pattern")
});

#[derive(Default)]
pub(super) struct Command {
    /// The command without its comments, and without the parts that do nothing if others do something.
    pub(super) code: String,
    pub(super) effect: Effect,
    /// Whether it can see more than the workspace's files.
    pub(super) sees_outside: bool,
    pub(super) starts_job: bool,
    /// The path and the text, if all that it does is save a here-document.
    pub(super) saves: Option<(String, String)>,
}

pub(super) fn read(command: &str) -> Command {
    // A here-document is data. What follows it is not read.
    let body_at = command.find("<<").and_then(|at| Some(at + command[at..].find('\n')?));
    let (head, body) = command.split_at(body_at.unwrap_or(command.len()));
    let mut whole = Command::default();
    // The current pipeline as written, and with its quoted text left out.
    let (mut written, mut bare, mut start) = (String::new(), String::new(), 0);
    let marks = SYNTAX.find_iter(head).map(|mark| (mark.start(), mark.as_str()));
    for (at, mark) in marks.chain([(head.len(), "")]) {
        written.push_str(&head[start..at]);
        bare.push_str(&head[start..at]);
        start = at + mark.len();
        if mark.starts_with(['\'', '"', '\\']) {
            written.push_str(mark);
            bare.push_str(if mark.starts_with('"') && mark.contains("$(") { " | $(" } else { " _ " });
        } else if matches!(mark, "" | ";" | "\n" | "&&" | "||") || mark.starts_with("\n#") {
            bare.make_ascii_lowercase();
            let (effect, sees_outside) = pipeline(&bare);
            if effect != Effect::Nothing {
                whole.code.extend([written.trim(), "\n"]);
            }
            whole.effect = whole.effect.max(effect);
            whole.sees_outside |= sees_outside;
            whole.starts_job |= bare.contains(" &");
            written.clear();
            bare.clear();
        }
    }
    // With nothing after it, `cd` is there to change what later commands see.
    if whole.code.starts_with("cd ") && whole.code.lines().count() == 1 {
        whole.effect = whole.effect.max(Effect::MayChange);
    }
    // Whatever follows the document's closing word may do anything.
    whole.sees_outside |= body.trim_end().rsplit('\n').next().is_some_and(|last| !head.contains(last.trim()));
    let path = head
        .rsplit_once('>')
        .filter(|(before, _)| !before.ends_with('>') && !body.is_empty() && !whole.sees_outside);
    whole.saves = path.and_then(|(_, after)| Some((after.split_whitespace().next()?.into(), body.into())));
    whole.code.push_str(if whole.effect == Effect::Nothing { command } else { body });
    whole
}

/// What a lower-cased pipeline may do, and whether it sees outside the workspace.
fn pipeline(text: &str) -> (Effect, bool) {
    let mut effect = if text.contains('$') { Effect::Reads } else { Effect::Nothing };
    let mut sees_outside = OUTSIDE.iter().any(|folder| text.contains(folder));
    for stage in text.split(['|', '&', '(', '{', '`']) {
        // What follows a closing bracket indexes or formats the value, as in `(gc a)[0..9]`.
        let words = stage.split([')', '}']).next().unwrap_or(stage).split_whitespace();
        let mut words = words.skip_while(|word| word.contains('=') || has(PREAMBLE, word));
        let Some(path) = words.next() else { continue };
        let program = path.rsplit('/').next().unwrap_or(path);
        effect = effect.max(match program {
            "sed" | "perl" if words.clone().any(edits_in_place) => Effect::Writes,
            "find" if words.any(|word| word == "-delete" || word.starts_with("-exec")) => Effect::MayChange,
            "git" if words.find(|word| !word.starts_with('-')).is_some_and(|verb| has(GIT_READERS, verb)) => {
                Effect::Reads
            }
            _ if has(IDLE, program) => Effect::Nothing,
            _ if has(FILE_READERS, program) || program.starts_with("$_") => Effect::Reads,
            _ if has(FILE_WRITERS, program) => Effect::Writes,
            _ => {
                sees_outside = true;
                Effect::MayChange
            }
        });
    }
    (if text.contains('>') { Effect::Writes } else { effect }, sees_outside)
}

/// Whether `word` is an option such as `-Ei`, `-0pi.bak` or `--in-place`.
fn edits_in_place(word: &str) -> bool {
    let options = word.strip_prefix('-').unwrap_or("");
    options.trim_start_matches(|c: char| "-enprsuzlaw".contains(c) || c.is_ascii_digit()).starts_with('i')
        && word != "--silent"
}

/// A script in any language, without what follows `# ` or `// ` on each line.
pub(super) fn without_comments(code: &str) -> String {
    let lines = code.lines().map(|line| {
        let starts =
            ["# ", "// "].map(|mark| line.find(mark).filter(|&at| at == 0 || line[..at].ends_with(' ')));
        &line[..starts.into_iter().flatten().min().unwrap_or(line.len())]
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// The longest sleep in a command or a program, in milliseconds: `sleep 2m`, `time.sleep(30)`,
/// `Start-Sleep -Milliseconds 250`. One whose length is not written out counts as a second.
pub(super) fn sleep_ms(code: &str) -> u64 {
    static SLEEP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i-u)\bsleep[ (]+(?:-(m)?[a-z]* )?(?:([0-9.]+)([mh]\b)?|"?\$)"#)
            .expect("a valid pattern")
    });
    let lengths = SLEEP.captures_iter(code).map(|found| {
        let unit_ms = match found.get(3).map(|unit| unit.as_str()) {
            _ if found.get(1).is_some() => 1.0,
            None => 1e3,
            Some("m") => 60e3,
            Some(_) => 3600e3,
        };
        (found.get(2).and_then(|amount| amount.as_str().parse().ok()).unwrap_or(1.0) * unit_ms) as u64
    });
    lengths.max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_told_apart_by_what_they_may_do_and_see() {
        let cases = [
            ("echo 'step 3; rm -rf x > y'", Effect::Nothing, false),
            ("true # thinking", Effect::Nothing, false),
            ("echo $HOME", Effect::Reads, false),
            ("LC_ALL=C /bin/grep -rn 'a|b' src 2>/dev/null | head -5", Effect::Reads, false),
            ("git --no-pager diff 2>&1", Effect::Reads, false),
            ("sed -n --silent 1,5p x.py", Effect::Reads, false),
            ("(Get-Content a.txt)[0..60] | % { $_.Trim() } | Out-String", Effect::Reads, false),
            ("cd src && ls", Effect::Reads, false),
            ("cd src", Effect::MayChange, false),
            ("tail /var/log/syslog", Effect::Reads, true),
            ("find . -name '*.o' -delete", Effect::MayChange, false),
            ("curl -sS localhost:8080/health", Effect::MayChange, true),
            ("git commit -m 'status'", Effect::MayChange, true),
            ("echo \"$(make)\"", Effect::MayChange, true),
            ("cat <<EOF | python3\nprint(1)\nEOF", Effect::MayChange, true),
            ("Get-ChildItem | ForEach-Object { Remove-Item $_ }", Effect::MayChange, true),
            ("cat > a.py <<E\nprint(1)\nE", Effect::Writes, false),
            ("cat > a.py <<E\nprint(1)\nE\npython a.py", Effect::Writes, true),
            ("echo 1 >> notes.txt", Effect::Writes, false),
            ("perl -0pi.bak -e 's/a/b/' x.py", Effect::Writes, false),
            ("sed -Ei s/a/b/ x.py && pytest", Effect::Writes, true),
        ];
        for (command, effect, sees_outside) in cases {
            assert_eq!(
                (read(command).effect, read(command).sees_outside),
                (effect, sees_outside),
                "{command}"
            );
        }
    }

    #[test]
    fn sleeps_are_recognised_with_their_length() {
        let cases = [
            ("sleep 30; cat build.log", 30_000),
            ("until test -f done; do sleep 2m; done", 120_000),
            ("Start-Sleep -Milliseconds 250", 250),
            ("python3 -c 'import time; time.sleep(1.5)'", 1500),
            ("sleep $DELAY", 1000),
            ("grep -rn sleep src", 0),
        ];
        for (command, ms) in cases {
            assert_eq!(sleep_ms(command), ms, "{command}");
        }
    }

    #[test]
    fn only_comments_and_idle_parts_are_left_out() {
        assert_eq!(read("# it's try 2\necho go && make all # again").code, "make all\n");
        for command in ["git commit -m 'fix #2'", "curl a.test/#top", "make ${#names}"] {
            assert_eq!(read(command).code.trim(), command);
        }
    }
}
