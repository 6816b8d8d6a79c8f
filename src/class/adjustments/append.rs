//! Adds to `adjustments.toml`, and leaves the rest of it as the TA wrote it.

use crate::util::problem::{bad_input, refuse};
use crate::util::time::Time;
use crate::util::toml_file;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Value};

/// One `[[adjustment]]`. Grading checks it in full.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct NewAdjustment {
    pub student: String,
    pub task: Option<String>,
    pub file: Option<String>,
    pub extension: Option<String>,
    pub days_late: Option<u32>,
    pub add: Option<f64>,
    pub score: Option<f64>,
    pub reason: String,
}

/// The file's new text. It need not exist yet.
pub fn appended(path: &Path, adjustments: &[NewAdjustment]) -> Result<String> {
    let text = match path.exists() {
        true => toml_file::read(path)?,
        false => format!("format = {}\n", toml_file::FORMAT),
    };
    let mut document: DocumentMut =
        text.parse().map_err(|error| bad_input!("{}: {error}", path.display()))?;
    // Comments at the end would otherwise move below the new adjustments.
    let mut last_words = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing("");
    for adjustment in adjustments {
        if adjustment.reason.trim().is_empty() {
            refuse!("Give a reason, which the student will see.");
        }
        if let Some(time) = &adjustment.extension {
            Time::parse(time).map_err(|cause| bad_input!("The extension: {cause}"))?;
        }
        let mut table = toml::to_string(adjustment)?.parse::<DocumentMut>()?.as_table().clone();
        table.set_position(None);
        match document.entry("adjustment").or_insert(ArrayOfTables::new().into()) {
            Item::ArrayOfTables(tables) => {
                table.decor_mut().set_prefix(std::mem::take(&mut last_words) + "\n");
                tables.push(table);
            }
            Item::Value(Value::Array(list)) => list.push(table.into_inline_table()),
            _ => refuse!("{}: `adjustment` is no list; write [[adjustment]]", path.display()),
        }
    }
    document.set_trailing(last_words);
    Ok(document.to_string())
}
