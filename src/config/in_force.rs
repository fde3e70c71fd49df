//! The config of a running guard, which goes on guarding whatever it is given.

use serde_json::{Map, Value, json};

use super::{Config, Naming, Problem};

/// The config as it was last given, and as much of it as can be used.
#[derive(Debug, Default)]
pub struct InForce {
    given: Value,
    usable: Map<String, Value>,
    mode_variable: Option<String>,
}

impl InForce {
    /// The defaults, under this value of [`MODE_VARIABLE`](super::MODE_VARIABLE).
    pub fn new(mode_variable: Option<String>) -> Self {
        Self { mode_variable, ..Self::default() }
    }

    /// The config to run on from now. While `block` is wrong, its valid keys are laid over those that were in
    /// force, so that a slip in editing a budget does not lift it.
    pub fn change(&mut self, block: Value) -> Config {
        let (config, problems) = Config::read(&block, Naming::Keys);
        if problems.is_empty() {
            self.usable.clear();
        }
        let values = json!(config);
        self.usable.extend(config.written.iter().map(|key| (key.clone(), values[key].clone())));
        self.given = block;
        let (config, _) = Config::read(&self.usable.clone().into(), Naming::Keys);
        config.clone().with_mode(self.mode_variable.as_deref()).unwrap_or(config)
    }

    /// Everything that is wrong with what was given.
    pub fn problems(&self, naming: Naming) -> Vec<Problem> {
        let (config, mut problems) = Config::read(&self.given, naming);
        problems.extend(
            config.with_mode(self.mode_variable.as_deref()).err().into_iter().flat_map(|wrong| wrong.0),
        );
        problems
    }

    /// The same for a log, if anything is.
    pub fn complaint(&self) -> Option<String> {
        let problems = self.problems(Naming::Keys);
        let list: String = problems.iter().map(|problem| format!("\n  - {}", problem.message)).collect();
        (!list.is_empty()).then(|| {
            format!(
                "the config of dsh-unloop is not valid:{list}\n\
                 Until that is fixed, no headless task starts, and other sessions are guarded on the valid keys. \
                 `dsh-unloop doctor` names the file to edit."
            )
        })
    }
}
