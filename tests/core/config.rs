//! Config as people type it.

use dsh_unloop::config::{Config, InForce, Mode, Naming, Preset, Problems};
use dsh_unloop::language::Language;
use serde_json::{Value, json};

use crate::agent::policy;

fn problems(block: Value) -> String {
    Config::from_value(&block).unwrap_err().to_string()
}

fn values(block: Value) -> Value {
    json!(Config::from_value(&block).unwrap())
}

#[test]
fn nothing_and_null_mean_the_default() {
    for block in
        [json!(null), json!({}), json!({ "mode": null, "repeatDensity": null, "excludeTools": null })]
    {
        assert_eq!(Config::from_value(&block), Ok(Config::default()));
    }
}

#[test]
fn the_old_plugins_keys_keep_their_defaults() {
    let old = json!({
        "mode": "remind", "callWarnCount": 6, "callDenyCount": 10, "callReWarnEvery": 5, "sequenceLength": 4,
        "sequenceCount": 3, "minWindowCalls": 4, "duplicateTextThreshold": 3, "duplicateTextWindowMs": 120000,
        "duplicateTextCooldownMs": 30000, "minimumDuplicateChars": 80, "preset": "balanced", "window": 12,
        "lineRepeatThreshold": 6, "contextLineRepeatThreshold": 20, "minChars": 120, "crossStepThreshold": 3,
        "debug": false,
    });
    assert_eq!(values(old), json!(Config { mode: Mode::Remind, ..Config::default() }));
}

#[test]
fn a_config_with_stop_loops_keeps_its_effect() {
    // What the key came to when it was missing, on and off.
    let modes = [
        (json!(null), ["stop", "stop", "remind"]),
        (json!("observe"), ["observe"; 3]),
        (json!(" Remind"), ["remind", "stop", "remind"]),
        (json!("deny"), ["deny"; 3]),
        (json!("stop"), ["stop"; 3]),
    ];
    for (mode, expected) in modes {
        for switches in [[json!(null), json!(true), json!(false)], [json!(null), json!("Yes"), json!("off")]]
        {
            let opened =
                switches.map(|on| values(json!({ "stopLoops": on, "mode": mode, "minWindowCalls": 9 })));
            assert_eq!(opened, expected.map(|mode| values(json!({ "mode": mode }))), "{mode}");
        }
    }
    let stopping = Config::from_value(&json!({ "mode": "remind", "stopLoops": true })).unwrap();
    assert_eq!(stopping.with_mode(Some("remind")).unwrap().mode, Mode::Remind);
    assert!(problems(json!({ "stopLoops": "maybe" })).starts_with("stopLoops"));
}

#[test]
fn a_count_that_was_not_written_follows_one_that_was() {
    let counts = |block| {
        let config = Config::from_value(&block).unwrap();
        let presets = [Preset::Conservative, Preset::Aggressive, config.preset];
        let back = presets.into_iter().fold(config.clone(), |config, preset| config.with_preset(preset));
        assert_eq!(back, config);
        (config.call_warn_count, config.call_deny_count)
    };
    assert_eq!(counts(json!({ "callWarnCount": 20 })), (20, 24));
    assert_eq!(counts(json!({ "callWarnCount": 3 })), (3, 10));
    assert_eq!(counts(json!({ "callDenyCount": 3 })), (2, 3));
    assert_eq!(counts(json!({ "callWarnCount": 20, "callDenyCount": 21 })), (20, 21));
}

#[test]
fn tool_names_match_in_any_letter_case() {
    let policy = policy(json!({
        "includeTools": ["Bash", "MCP_*"], "excludeTools": ["mcp_Quiet"], "pollingTools": ["mcp_STATUS"],
        "ignoreArguments": { "BASH": ["note"] },
    }));
    assert!(policy.tool("bash").unwrap().labels.contains(&"note"));
    assert!(policy.tool("mcp_Status").unwrap().polls);
    assert!(policy.tool("mcp_quiet").is_none() && policy.tool("read").is_none());
}

#[test]
fn loosely_typed_values_equal_clean_ones() {
    let loose = json!({
        "mode": " Deny", "callWarnCount": "7", "window": 20.0, "repeatDensity": "0.4", "journal": "No",
        "debug": "TRUE", "excludeTools": "bash, mcp_*", "includeTools": ["read", null], "ignoreArguments": { "x": "note" },
    });
    let clean = json!({
        "mode": "deny", "callWarnCount": 7, "window": 20, "repeatDensity": 0.4, "journal": false,
        "debug": true, "excludeTools": ["bash", "mcp_*"], "includeTools": ["read"], "ignoreArguments": { "x": ["note"] },
    });
    let config = Config::from_value(&loose).unwrap();
    assert_eq!(config.mode, Mode::Deny);
    assert_eq!(json!(config), json!(serde_json::from_value::<Config>(clean).unwrap()));
    assert_eq!(values(json!(config)), json!(config));
}

#[test]
fn each_problem_names_the_key_the_value_and_what_is_allowed() {
    let cases = [
        (
            json!({ "mode": "denny" }),
            r#"mode is "denny", but it must be one of observe, remind, stop, deny. Did you mean deny?"#,
        ),
        (json!({ "window": 3 }), "window is 3, but it must be a whole number from 4 to 100."),
        (json!({ "stallCalls": 2.5 }), "stallCalls is 2.5, but it must be a whole number, 2 or more."),
        (json!({ "stopAfter": 1e10 }), "The largest is 4294967295."),
        (json!({ "stopAfter": "NaN" }), "but it must be a whole number, 1 or more."),
        (json!({ "repeatDensity": 35 }), "a number from 0.05 to 1. Did you mean 0.35?"),
        (json!({ "repeatDensity": "35%" }), "Did you mean 0.35?"),
        (json!({ "repeatDensity": "0,35" }), "Did you mean 0.35?"),
        (json!({ "maxTokens": "500k" }), "Did you mean 500000?"),
        (json!({ "maxTokens": "50万" }), "Did you mean 500000?"),
        (json!({ "maxTokens": "1.000" }), "Did you mean 1000?"),
        (json!({ "maxTokens": "2 000 000" }), "Did you mean 2000000?"),
        (json!({ "maxMinutes": "1.440" }), "Did you mean 1440?"),
        (json!({ "maxMinutes": "90m" }), "it must be a number, 0.001 or more."),
        (json!({ "journal": 1 }), "journal is 1, but it must be true or false."),
        (json!({ "excludeTools": [1] }), r#"a list of tool names, such as [bash, "mcp_*"]."#),
        (
            json!({ "call_warn_count": 4 }),
            "call_warn_count (set to 4) is not a known key. Did you mean callWarnCount?",
        ),
        (json!({ "MODE": null }), "Did you mean mode?"),
        (
            json!({ "callWarnCount": 12, "callDenyCount": 10 }),
            "callDenyCount is 10, but it must be greater than callWarnCount, which is 12.",
        ),
        (json!("deny"), "it must be a map, such as `mode: deny`."),
    ];
    for (block, ending) in cases {
        let message = problems(block);
        assert!(message.ends_with(ending), "{message}");
    }
}

#[test]
fn every_problem_is_listed_and_stays_text() {
    let message = problems(json!({ "mode": 1, "\u{1b}[2J\nx": 1, "callWarnCount": 8, "callDenyCount": 8 }));
    assert_eq!(message.lines().count(), 3);
    assert!(!message.contains('\u{1b}'));
}

#[test]
fn a_given_density_wins_over_the_preset() {
    let density = |block| policy(block).config.density();
    assert_eq!(
        ["conservative", "balanced", "aggressive"].map(|preset| density(json!({ "preset": preset }))),
        [0.5, 0.35, 0.25]
    );
    assert_eq!(density(json!({ "preset": "aggressive", "repeatDensity": 0.6 })), 0.6);
}

#[test]
fn a_running_guard_takes_the_valid_keys_of_a_wrong_config_and_loses_no_budget_to_a_slip() {
    let mut in_force = InForce::new(Some("dney".into()));
    let config = in_force.change(json!({ "maxRequests": 50, "mode": "strict", "window": 20 }));
    assert_eq!((config.max_requests, config.mode, config.window), (Some(50), Mode::Stop, 20));
    assert_eq!(in_force.problems(Naming::Keys).len(), 2);
    for slip in [json!({ "maxRequests": "5o" }), json!({ "maxRequsts": 60 }), json!("deny")] {
        assert_eq!(in_force.change(slip).max_requests, Some(50));
    }
    assert_eq!(in_force.change(json!({})), Config::default());
}

#[test]
fn a_pattern_that_matches_no_tool_is_named() {
    let tools = ["bash".into(), "mcp_github_search".into()];
    let unmatched = |block, naming| {
        let problems = Config::from_value(&block).unwrap().unmatched(&tools, naming);
        Problems(problems).to_string()
    };
    let sound = json!({ "includeTools": ["BASH", "mcp_*"], "excludeTools": ["Bash: make*"], "ignoreArguments": { "gone": [] } });
    assert_eq!(unmatched(sound, Naming::Keys), "");
    assert!(
        unmatched(json!({ "includeTools": ["bsh"] }), Naming::Keys)
            .ends_with("So no call is guarded. Did you mean bash?")
    );
    assert!(
        unmatched(json!({ "pollingTools": ["x*"] }), Naming::Labels(Language::Zh))
            .starts_with("“其他轮询工具”中的 x*")
    );
}
