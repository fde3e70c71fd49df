//! A profile's package.json and node_modules.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Check;
use crate::{Build, Package, home};
use dsh_unloop::NAME;

#[derive(Debug)]
pub(super) struct Profile {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    /// Its package.json, or why that cannot be read.
    manifest: Result<Value, String>,
}

/// The package.json in `folder`, if there is one.
pub(super) fn manifest(folder: &Path) -> Option<Result<Value, String>> {
    match fs::read(folder.join("package.json")) {
        Ok(bytes) if bytes.starts_with("\u{feff}".as_bytes()) => {
            Some(Err("it opens with a byte order mark".into()))
        }
        Ok(bytes) => Some(serde_json::from_slice(&bytes).map_err(|error| error.to_string())),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => None,
        Err(error) => Some(Err(error.to_string())),
    }
}

/// How to add or remove a package. What must be typed has a line of its own, so that it can be copied.
pub(super) fn command(profile: &str, verb: &str, package: &str) -> String {
    // `dsh plugin` refuses this profile.
    if profile == "desktop" {
        return format!("on the desktop app's Plugins page, {verb}\n  {package}");
    }
    let is_safe = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "-_./:@+".contains(c));
    let quoted = |word: &str| if is_safe(word) { word.into() } else { format!("\"{word}\"") };
    format!("run\n  dsh plugin --profile {} {verb} {}", quoted(profile), quoted(package))
}

/// What to give `dsh plugin add`: what a profile was given, or else a copy of the running package.
pub(super) fn source(profiles: &[Profile], package: &Package) -> String {
    profiles.iter().find_map(Profile::source).unwrap_or_else(|| {
        let folder = package.folder.display().to_string().replace('\\', "/");
        match package.folder.join(".git").exists() {
            true => format!("git+file:///{}", folder.trim_start_matches('/')),
            false => format!("file:{folder}"),
        }
    })
}

impl Profile {
    pub(super) fn at(folder: PathBuf) -> Option<Self> {
        let name = folder.file_name()?.to_string_lossy().into_owned();
        Some(Self { name, manifest: manifest(&folder)?, folder })
    }

    pub(super) fn is_broken(&self) -> bool {
        self.manifest.is_err()
    }

    pub(super) fn lists_plugin(&self) -> bool {
        self.dependency(NAME).is_some() || self.bundles().any(|bundle| bundle == NAME)
    }

    pub(super) fn bundles(&self) -> impl Iterator<Item = &str> {
        let list =
            self.manifest.as_ref().ok().and_then(|manifest| manifest["dsh"]["profile"]["bundles"].as_array());
        list.into_iter().flatten().filter_map(Value::as_str)
    }

    pub(super) fn package_folder(&self, name: &str) -> PathBuf {
        self.folder.join("node_modules").join(name)
    }

    pub(super) fn dependency(&self, name: &str) -> Option<&str> {
        self.manifest.as_ref().ok()?["dependencies"][name].as_str()
    }

    /// Where this profile got the plugin from, unless that is gone.
    fn source(&self) -> Option<String> {
        let given = self.dependency(NAME)?;
        if let Some(clone) = given.strip_prefix("git+file://") {
            // On Windows a drive follows the third slash.
            let is_there = Path::new(clone).exists() || clone.get(2..3) == Some(":");
            return is_there.then(|| given.into());
        }
        let path = given.strip_prefix("file:").or(given.strip_prefix("link:"));
        match path.map(|path| home::join(&self.folder, Path::new(path))) {
            Some(path) => path.exists().then(|| path.display().to_string()),
            None if given.contains(':') => Some(given.into()),
            None => Some(format!("{NAME}@{given}")),
        }
    }

    /// `fallback` is the source to name if this profile has none of its own.
    pub(super) fn check(&self, package: &Package, fallback: &str) -> Vec<Check> {
        let file = self.folder.join("package.json");
        let file = file.display();
        if let Err(cause) = &self.manifest {
            let fix = "correct it, and save it as JSON in UTF-8 without a byte order mark";
            return vec![Check::failed(format!("DSH cannot read {file}: {cause}"), fix)];
        }
        let mut checks = self.check_dependency(package, &self.source().unwrap_or(fallback.into()));
        if self.bundles().any(|bundle| bundle == NAME) {
            checks.push(Check::Passed(format!("{NAME} is among the bundles")));
        } else {
            let fix = match self.dependency(NAME) {
                Some(_) => format!("add \"{NAME}\" to the list dsh.profile.bundles in {file}"),
                None => "the command above adds it there too".into(),
            };
            checks.push(Check::failed(
                format!("{NAME} is not among the bundles, so DSH does not load it"),
                fix,
            ));
        }
        checks
    }

    fn check_dependency(&self, package: &Package, source: &str) -> Vec<Check> {
        let (folder, add) = (self.package_folder(NAME), command(&self.name, "add", source));
        if self.dependency(NAME).is_none() {
            return vec![Check::failed(format!("{NAME} is not among the dependencies"), add)];
        }
        let afresh = format!("{}\nand then {add}", command(&self.name, "remove", NAME));
        let Some(Ok(installed)) = manifest(&folder) else {
            let problem = match self.dependency(NAME).and_then(|given| given.strip_prefix("link:")) {
                Some(target) => format!("{NAME} is a link to {target}, which was moved or deleted"),
                None => format!("{NAME} is a dependency, but is not in {}", folder.display()),
            };
            return vec![Check::failed(problem, afresh)];
        };
        let version = installed["version"].as_str().unwrap_or_default();
        let passed = Check::Passed(format!("{NAME} {version} is among the dependencies, and installed"));
        match (package.build_in)(&folder) {
            Build::Native => vec![passed],
            Build::Wasm { cause } => {
                let note =
                    format!("it uses the WebAssembly build, which gives the same results, because {cause}");
                vec![passed, Check::Note(note)]
            }
            Build::Neither { cause } => {
                let problem = format!("the copy in {} has no intact addon: {cause}", folder.display());
                let is_checkout = folder.join("Cargo.toml").exists();
                let fix = if is_checkout { format!("run `git restore wasm` in {source}") } else { afresh };
                vec![Check::failed(problem, fix)]
            }
        }
    }
}
