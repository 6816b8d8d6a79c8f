//! `[submission]`.

use super::values::{inner_paths, source_name};
use crate::c::Language;
use globset::{GlobBuilder, GlobMatcher};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Submission {
    /// With `files`, this is the task's own name.
    #[serde(deserialize_with = "source_name")]
    pub file: String,
    #[serde(deserialize_with = "patterns")]
    pub files: Vec<FilePattern>,
    pub accept_wrong_name: bool,
    /// Whether a roster's `group` column means teams.
    pub teams: bool,
    /// What students begin from, by their paths from the task's folder.
    #[serde(deserialize_with = "inner_paths")]
    pub starter: Vec<String>,
    /// Whether `file` or `files` is stated.
    #[serde(skip)]
    pub is_named: bool,
    /// The task's `[build]` takes a whole folder, and leaves this in it.
    #[serde(skip)]
    pub built_as: Option<String>,
}

impl Default for Submission {
    fn default() -> Self {
        Submission {
            file: "connect.c".into(),
            files: Vec::new(),
            accept_wrong_name: false,
            teams: false,
            starter: Vec::new(),
            is_named: false,
            built_as: None,
        }
    }
}

/// A path from a program's folder, in which `*` stands for any part of a name and `**` for any folders.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct FilePattern(GlobMatcher);

impl FilePattern {
    pub fn text(&self) -> &str {
        self.0.glob().glob()
    }

    /// The one path that it matches, if it has no wildcard.
    pub fn as_path(&self) -> Option<&str> {
        Some(self.text()).filter(|text| !text.contains(['*', '?', '[', '{']))
    }

    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}

impl TryFrom<String> for FilePattern {
    type Error = String;

    fn try_from(text: String) -> Result<FilePattern, String> {
        let advice = "write a name or a pattern inside the program's folder, such as \"*.c\"";
        let text = text.trim_start_matches("./");
        if text.split('/').any(|part| matches!(part, "" | "." | ".."))
            || text.contains(|c: char| c == '\\' || c.is_control())
        {
            return Err(advice.into());
        }
        let glob = GlobBuilder::new(text).literal_separator(true).build();
        Ok(FilePattern(
            glob.map_err(|error| format!("{}; {advice}", error.kind()))?.compile_matcher(),
        ))
    }
}

fn patterns<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<FilePattern>, D::Error> {
    let patterns = Vec::<FilePattern>::deserialize(from)?;
    if !patterns.iter().any(|pattern| {
        Language::is_source(pattern.text()) || pattern.text().ends_with(['*', '}', ']'])
    }) {
        return Err(D::Error::custom("none of these is a source file; add one, such as \"*.c\""));
    }
    Ok(patterns)
}
