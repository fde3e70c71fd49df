//! The config of a replay, and how it is named to the person.

use std::path::PathBuf;

use serde_json::json;

use dsh_unloop::account::Words;
use dsh_unloop::config::Config;
use dsh_unloop::quote::{one_line, plain};

/// These are named even at their defaults.
const MAIN_KEYS: [&str; 2] = ["mode", "preset"];

#[derive(Debug)]
pub(super) enum ConfigSource {
    Defaults,
    Profile(String),
    File(PathBuf),
}

#[derive(Debug)]
pub(super) struct ConfigOrigin {
    pub(super) base: ConfigSource,
    /// The options and variables that were laid over it.
    pub(super) overrides: Vec<&'static str>,
}

impl ConfigOrigin {
    pub(super) fn name(&self, words: Words) -> String {
        let base = match &self.base {
            ConfigSource::Defaults => words.pick("the defaults", "默认配置").into(),
            ConfigSource::Profile(name) => {
                words.pick(format!("the profile {name}"), format!("profile {name}"))
            }
            ConfigSource::File(path) => path.display().to_string(),
        };
        plain(
            [&*base]
                .into_iter()
                .chain(self.overrides.iter().copied())
                .collect::<Vec<_>>()
                .join(words.pick(" and ", " 和 ")),
        )
    }
}

#[derive(Debug)]
pub(super) struct Chosen {
    pub(super) config: Config,
    pub(super) origin: ConfigOrigin,
}

impl Chosen {
    /// "Replayed with the defaults: mode stop, preset balanced." Any other key that is not at its default follows.
    pub(super) fn describe(&self, words: Words) -> String {
        let (values, defaults) =
            (json!(self.config), json!(Config::default().with_preset(self.config.preset)));
        let named = Config::keys().filter(|&key| MAIN_KEYS.contains(&key) || values[key] != defaults[key]);
        let keys = words.list(
            named.map(|key| format!("{key} {}", one_line(&values[key].to_string().replace('"', ""), 60))),
        );
        let origin = self.origin.name(words);
        words
            .pick(format!("Replayed with {origin}: {keys}."), format!("回放所用的配置（{origin}）：{keys}。"))
    }
}
