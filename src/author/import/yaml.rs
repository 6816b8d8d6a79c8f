//! YAML files, within limits.

use crate::util::problem::{at_line, bad_input, refuse};
use anyhow::Result;
use std::path::Path;
use yaml_rust2::scanner::{Scanner, TokenType};
use yaml_rust2::{Yaml, YamlLoader};

/// Far above any real file. They bound how deep one nests, and how far its aliases unfold.
const MOST_BYTES: usize = 64 << 10;
const MOST_TOKENS: usize = 3000;
const MOST_ALIASES: usize = 12;

pub fn documents(path: &Path, text: &str) -> Result<Vec<Yaml>> {
    if is_too_large(text) {
        refuse!(
            "{}: it is over the limit of 64 KB, {MOST_TOKENS} tokens or {MOST_ALIASES} aliases; \
                 make it simpler",
            path.display()
        );
    }
    YamlLoader::load_from_str(text).map_err(|error| {
        let cause = format!("it is not valid YAML: {}; correct it", error.info());
        bad_input!("{}", at_line(path, error.marker().line(), cause))
    })
}

fn is_too_large(text: &str) -> bool {
    if text.len() > MOST_BYTES {
        return true;
    }
    let tokens: Vec<_> = Scanner::new(text.chars()).collect();
    let aliases = tokens.iter().filter(|token| matches!(token.1, TokenType::Alias(_)));
    tokens.len() > MOST_TOKENS || aliases.count() > MOST_ALIASES
}

pub fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
