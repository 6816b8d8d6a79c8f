//! The YAML files of a package, as flat maps.

use crate::author::import::folder::Folder;
use crate::author::import::plan::Omissions;
use crate::author::import::yaml::{documents, scalar};
use crate::util::problem::{bad_input, refuse};
use crate::util::text;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::PathBuf;
use yaml_rust2::Yaml;

/// One file's settings. Keys are in lower case, and a nested one is `outer.inner`.
#[derive(Default)]
pub struct Config {
    path: PathBuf,
    name: String,
    values: BTreeMap<String, Yaml>,
}

impl Config {
    pub fn take(folder: &mut Folder, name: &str) -> Result<Config> {
        let path = folder.path.join(name);
        let text = text::decode(&folder.take(name)?);
        let documents = documents(&path, &text)?;
        let mut config = Config { path, name: name.into(), values: BTreeMap::new() };
        for document in documents {
            match document {
                Yaml::Hash(_) => config.add("", document),
                Yaml::Null | Yaml::BadValue => {}
                _ => refuse!("{}: it holds no settings; write `key: value`", config.path.display()),
            }
        }
        Ok(config)
    }

    fn add(&mut self, key: &str, value: Yaml) {
        match value {
            Yaml::Hash(map) => {
                for (inner, value) in map {
                    let inner = scalar(&inner).unwrap_or_default().trim().to_lowercase();
                    self.add(format!("{key}.{inner}").trim_start_matches('.'), value);
                }
            }
            Yaml::Null => {}
            _ => drop(self.values.insert(key.into(), value)),
        }
    }

    /// Whether it sets this key, or one inside it.
    pub fn has(&self, key: &str) -> bool {
        self.values.keys().any(|own| is_within(own, key))
    }

    /// The items of a list, or the words of a string.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>> {
        let words = match self.values.get(key) {
            None if !self.has(key) => return Ok(None),
            None => None,
            Some(Yaml::Array(items)) => items.iter().map(scalar).collect(),
            Some(one) => {
                scalar(one).map(|text| text.split_whitespace().map(String::from).collect())
            }
        };
        words.map(Some).ok_or_else(|| self.fault(key, "is not a list of words; write one"))
    }

    /// In lower case, and none if the key is absent.
    pub fn keywords(&self, key: &str) -> Result<Vec<String>> {
        Ok(self.words(key)?.iter().flatten().map(|word| word.to_lowercase()).collect())
    }

    pub fn text(&self, key: &str) -> Option<String> {
        scalar(self.values.get(key)?)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.values.get(key) else { return Ok(None) };
        match scalar(value).map(|text| text.trim().parse::<f64>()) {
            Some(Ok(number)) if number.is_finite() && number >= 0.0 => Ok(Some(number)),
            _ => Err(self.fault(key, "is not a number of 0 or more; write one such as 2.5")),
        }
    }

    pub fn fault(&self, key: &str, cause: &str) -> anyhow::Error {
        bad_input!("{}: `{key}` {cause}", self.path.display())
    }

    /// Lists every key but these and those inside them.
    pub fn omit_all_but(&self, known: &[&str], omissions: &mut Omissions) {
        for key in self.values.keys().filter(|key| !known.iter().any(|one| is_within(key, one))) {
            omissions
                .add(format!("`{key}` in {}", self.name), "there is no such setting in c4grade");
        }
    }
}

fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
