//! Finds keys, tokens and passwords: by the name or the place that they are given, or by their own form.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::bytes::{Regex, RegexSet};

/// Whether what a pattern found is a secret, given the name before it, if it has one, and the value.
type Test = fn(&str, &str) -> bool;

/// In a pattern, `VALUE` stands for this: a quoted value, also within JSON, or a bare one. A window may end
/// before the closing quote, and a quote before a blank closes something else.
const VALUE: &str = r#"(?:"([^\s";,)](?:[^"\\\n]|\\.)*)|\\+"([^\s";,)][^"\n]*?)(?:\\+"|\n|$)|'([^\s';,)][^'\n]*)|`?([!-~&&[^"'`\\=:]][!-~&&[^"'`\\]]*))"#;
/// And `NAME` for this.
const NAME: &str = r"(?P<name>[\w-]*(?i:key|token|secret|pass|pwd|cred|auth|sig|session)[\w-]*)";

/// The last group that takes part in a match is the secret.
const PATTERNS: [(&str, Test); 15] = [
    (r#"NAME\\*["']?\]?[ \t]*(?::=|=>|[=:]|：|是|为)[ \t]*VALUE"#, is_assigned),
    (r"(?:^|\s)--?NAME[ \t]+VALUE", |name, value| !value.starts_with('-') && is_assigned(name, value)),
    (r"NAME(?: is)? +VALUE", |name, value| names_a_secret(name) && is_made_up(value)),
    (r#"(?:密码|口令|密钥|秘钥|私钥|令牌|凭证|凭据)[\\"' ]*(?:是|为|：|[:=])+ *(?:“|「)?VALUE"#, is_literal),
    (r"(?:密码|口令|密钥|秘钥|私钥|令牌|凭证|凭据)\s*VALUE", |_, value| is_made_up(value)),
    (r#"(?i)authorization\\*["']?\]?\s*[:=]\s*\\*["'`]?(?:[a-z]+ +)?([\w.~+/=:$-]+)"#, is_literal),
    (r"\b(?i:bearer) +([\w.~+/=-]+)", |_, value| is_made_up(value) || value.len() >= 20),
    (r#"(?i:cookie\\*["']?(?:\s*[:=])?|curl\b.*\s-b)\s*\\*["']?([\w.-]+=[^"'\\\n]+)"#, is_literal),
    (r#"://[^\s/:@"']*:([^\s/"']+)@|://([\w.~-]{16,})@"#, is_literal),
    (
        r#"(?:\b(?:curl|wget)\b.*?\s-[a-zA-Z]*[uU] ?|--(?:proxy-)?user[ =])\\*["']?[^\s:"']*:([^\s"'\\]+)"#,
        is_literal,
    ),
    (
        r"\b(?:(?:mysql\w*|mariadb)\b.*?\s-p|(?:sshpass|login)\b.*?\s-p ?|redis-cli\b.*?\s-a )VALUE",
        is_literal,
    ),
    (r"PRIVATE KEY[A-Z ]*-----((?s).*?)(?:-----END|$)", |_, _| true),
    (
        r"(?:\b|\\[nrt])((?:sk|xai|glpat|pypi|xapp|xox[a-z])-[\w-]{8,}|[sr]k_(?:live|test)_\w+|github_pat_\w+)",
        |_, value| is_made_up(value) || value.len() >= 24,
    ),
    (
        r"(?:\b|\\[nrt])((?:gh[pousr]|hf|npm|gsk|whsec|shpat)_[[:alnum:]]{16,}|(?:AKIA|ASIA|AKID|LTAI)[[:alnum:]]{12,}|(?:AIza|ya29\.|SG\.|eyJ)[\w-]{12,}[\w.-]*)|(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]+)",
        |_, _| true,
    ),
    (r"((?:h1:|SHA256:)?[\w+/-]{32,})", |_, value| is_random(value)),
];

/// Where the secrets in `text` are, in order and apart.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    fn source(index: usize) -> String {
        format!("(?-u){}", PATTERNS[index].0.replace("NAME", NAME).replace("VALUE", VALUE))
    }
    // A pattern is compiled by itself only once the set has matched it. The last stays out of the set: it counts
    // characters, which would multiply the set's states.
    const LAST: usize = PATTERNS.len() - 1;
    static ANY: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new((0..LAST).map(source)).expect("valid patterns"));
    static EACH: [OnceLock<Regex>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];

    let mut found: Vec<Range<usize>> = Vec::new();
    for index in ANY.matches(text.as_bytes()).into_iter().chain([LAST]) {
        let pattern = EACH[index].get_or_init(|| Regex::new(&source(index)).expect("a valid pattern"));
        let mut from = 0;
        while let Some(groups) = pattern.captures_at(text.as_bytes(), from) {
            let value = groups.iter().flatten().last().expect("the whole match");
            let name = groups.name("name").map_or("", |name| &text[name.range()]);
            let is_quoted = text[..value.start()].ends_with(['"', '\'']) || name.is_empty();
            let secret = if is_quoted { &text[value.range()] } else { own_part(&text[value.range()]) };
            let is_secret = !secret.is_empty() && PATTERNS[index].1(name, secret);
            found.extend(is_secret.then(|| value.start()..value.start() + secret.len()));
            // A value that is no secret may hold the name of one.
            from =
                if is_secret || name.is_empty() { value.start() + secret.len() } else { value.start() - 1 };
        }
    }
    found.sort_by_key(|range| range.start);
    found
        .dedup_by(|next, kept| (next.start <= kept.end).then(|| kept.end = kept.end.max(next.end)).is_some());
    found
}

/// A bare value without the next parameter, or the marks that close a command or a list.
fn own_part(value: &str) -> &str {
    let opens_parameter = |&(at, _): &(usize, &str)| {
        value[at + 1..].trim_start_matches(|c: char| c.is_alphanumeric() || "_-".contains(c)).starts_with('=')
    };
    let end = value.match_indices(['&', ';', ',']).find(opens_parameter).map_or(value.len(), |(at, _)| at);
    value[..end].trim_end_matches([';', ',', ')', '}', ']', '&', '|'])
}

/// `API_KEY`, `dbPassword`, `--token`; not `max_tokens`, `sort_key` or `PASSWORD_FILE`.
fn names_a_secret(name: &str) -> bool {
    const ENDINGS: &str = "token secret password passwd passphrase _pass _pwd apikey api_key accesskey \
                           access_key secretkey secret_key privatekey private_key";
    let name = name.to_ascii_lowercase().replace('-', "_");
    ENDINGS.split(' ').any(|ending| name.ends_with(ending))
}

/// Under a name that only hints at a secret, such as `key` or `TOKEN_CI`, the value has to look like one too.
fn is_assigned(name: &str, value: &str) -> bool {
    const HINTS: &str =
        "key token secret password pass pwd credential credentials auth sig signature sessionid";
    let is_hint = |word: &str| HINTS.split(' ').any(|hint| word.eq_ignore_ascii_case(hint));
    let is_count = name.to_ascii_lowercase().ends_with("token") && value.parse::<u16>().is_ok();
    let has_hint = name.ends_with("Key") || name.split(['_', '-']).any(is_hint);
    is_literal(name, value) && if names_a_secret(name) { !is_count } else { has_hint && is_made_up(value) }
}

/// Not a variable, a placeholder or a word of a program, which only stand for the secret.
fn is_literal(_: &str, value: &str) -> bool {
    const WORDS: &str = "true false null none nil undefined string str bearer basic token";
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(['{', '(']) || name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
    });
    !(is_variable
        || value.ends_with(['(', '['])
        || ["<", "{{", "process.env", "os.environ", "self.", "this."].iter().any(|it| value.starts_with(it))
        || WORDS.split(' ').any(|word| value.eq_ignore_ascii_case(word)))
}

/// Letters and digits together, as no word has them, and no path or file.
fn is_made_up(value: &str) -> bool {
    let is_file = value.rsplit_once('.').is_some_and(|(_, end)| (1..=4).contains(&end.len()));
    value.len() >= 7
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !(is_file || value.starts_with(['/', '.', '~', '$']) || value.contains("://"))
}

/// Capitals, small letters and digits in no order. A hash is in one case, or names its algorithm.
fn is_random(value: &str) -> bool {
    let class = |byte: &u8| [byte.is_ascii_uppercase(), byte.is_ascii_lowercase(), byte.is_ascii_digit()];
    let bytes = value.as_bytes();
    let count = |index: usize| bytes.iter().filter(|byte| class(byte)[index]).count();
    let changes = bytes.windows(2).filter(|pair| class(&pair[0]) != class(&pair[1])).count();
    count(0).min(count(1)) * 4 >= bytes.len()
        && count(2) > 1
        && changes * 2 >= bytes.len()
        && !["sha", "SHA", "h1:"].iter().any(|algorithm| value.starts_with(algorithm))
}
