//! What a quotation masks, and what it leaves. Every key here is made up.

use dsh_unloop::quote::{masked, masked_part, one_line};

/// A secret is between « and ».
const SECRETS: &str = r#"
API_KEY=«sk-0f3a9c1d2b4e5f60718293a4b5c6d7e8» sh fail.sh
export DB_PASSWORD="«correct horse battery»"; make
PGPASSWORD='«a "b"»'
GITHUB_TOKEN=«abcdefgh»; gh pr list
SMTP_PASS=«letmein» SECRET_KEY_BASE=«9f8e7d6c5b4a» STRIPE_KEY=«a1b2c3d4e5» ./run
env PASSWORD=«p@ss&word!» OTHER=1
env PASSWORD=«123456» x
{"apiKey": "«plain\"word»", "model": "m1", "max_tokens": 100}
{"command":"curl -d '{\"client_secret\": \"«two words»\", \"a\": 1}'"}
{"content":"A=1\nTOKEN=«abcdef»\nB=2\n«sk-ant-api03-abcdefgh12»\n"}
  password: «hunter»
os.environ["OPENAI_API_KEY"] = "«whatever»"
Server=db;User Id=sa;Password=«Tr0ub4dor»;Database=main
deploy --password «hunter» --token=«abcdef» --api-key '«a b»' --verbose
deploy --no-auth --password «hunter»
curl -su admin:«hunter» http://localhost
curl --user 'admin:«hunter»' -H 'X-Api-Key: «abcdef»' -H "Authorization: Bearer «abcdef»" http://localhost
curl -H "authorization: Basic «YWRtaW46aHVudGVy»" -H 'Cookie: «sid=abc; theme=dark»' http://localhost
headers={"Authorization": "token «abcdef»"}
use Bearer «abc123def456» for it
mysql -u root -p«hunter» shop
sshpass -p «hunter» ssh box
aws configure set aws_secret_access_key «abcd1234efgh»
the password is «hunter2»
psql postgres://app:«p@ss»@localhost:5432/db
git clone https://«0123456789abcdef0123»@localhost/a.git
curl 'http://localhost/v1?key=«abc123def»&page=2&access_token=«abcdef»&sig=«a1b2c3d4%3D»'
run «ghp_abcdefghijklmnopqrstuvwxyz0123456789» «AKIAABCDEFGHIJKLMNOP» «xoxb-1234-abcdefgh»
run «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln» now
run «Zq8xT2mK9vBn4LcR7pWd1YsH6fJa3GuE5oNi0XtQ» now
-----BEGIN RSA PRIVATE KEY-----«\nabcd\nefgh\n»-----END RSA PRIVATE KEY-----
-----BEGIN OPENSSH PRIVATE KEY-----« abcd efgh»
数据库密码是«hunter»，密钥：«abcdef»，令牌 «abc12345» 已过期
我的 token：«abcdef»。key 是 «abc123def456»
"#;

const ORDINARY: &str = r#"
llm --max-tokens 100 max_tokens=100 max_token=4096 {"maxTokens": 500000, "tokenizer": "cl100k_base"}
git show 0f3a9c1d2b4e5f60718293a4b5c6d7e8f9012345 --author=john2024x
session-72dd4712-a7fa-4081-b1f9-68ccb42ee1fb
"integrity": "sha512-Zq8xT2mK9vBn4LcR7pWd1YsH6fJa3GuE5oNi0XtQZq8xT2mK9vBn4LcR7pWd=="
cat src/auth/token.rs tests/test_password.py::test_reset2 /tmp/dsh-unloop-AbC123/workspace/README.md
src/auth.rs:120:let token = next();
sort --key=2 sort_key=name key=value PWD=/home/app1/x PASSWORD_FILE=/run/secrets/db1 --key server1.pem
API_KEY=$API_KEY TOKEN="${TOKEN}" PASSWORD=$(cat f) sh run.sh -H "Authorization: Bearer $TOKEN"
docker run -u 1000:1000 -p 8080:80 app && docker login --password-stdin -u me
grep -rn "password=" src && echo "Enter password: "; read x
if password == other || token::Kind::Word { secret: string, apiKey: process.env.KEY }
pip install sk-learn task-runner-2024 && npm_config_registry=x hf_hub_download
ssh://git@localhost:22/a.git http://localhost:8080/a@b
getUserByIdAndNameFromTheDatabaseV2OrElse ERR_HTTP2_INVALID_CONNECTION_HEADERS
The token is expired, so the password reset needs a Bearer token.
请输入密码：然后检查令牌是否过期，密钥 README.md 里有说明
"#;

fn cases() -> impl Iterator<Item = (String, String)> {
    SECRETS.trim().lines().map(|line| {
        let parts = line.split(['«', '»']).enumerate();
        (
            line.replace(['«', '»'], ""),
            parts.map(|(at, part)| if at % 2 == 0 { part } else { "***" }).collect(),
        )
    })
}

#[test]
fn secrets_are_masked_and_nothing_beside_them() {
    let wrong = cases().filter(|(text, shown)| masked(text) != *shown || masked(shown) != *shown);
    assert_eq!(wrong.map(|(text, _)| masked(&text)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn ordinary_text_stays() {
    assert_eq!(
        ORDINARY.lines().filter(|line| masked(line) != *line).map(masked).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn a_line_is_masked_before_it_is_shortened() {
    for (text, shown) in cases() {
        (1..text.len()).for_each(|limit| {
            let line = one_line(&text, limit);
            assert!(shown.trim().starts_with(line.trim_end_matches('…')), "{line}");
        });
    }
}

#[test]
fn a_window_shows_no_part_of_a_secret() {
    let key = format!("-----BEGIN PRIVATE KEY-----\n{}-----END PRIVATE KEY-----", "9999\n".repeat(700));
    for text in ["好😀 API_KEY=sk-99999999 run", "psql x://me:9999@host", &key] {
        let units: Vec<_> = text.encode_utf16().collect();
        for start in (0..units.len()).step_by(1 + units.len() / 100) {
            let part = masked_part(&units, start..start + 3);
            assert!(!part.is_empty() && !part.contains(['9', '�']), "{part}");
        }
    }
}
