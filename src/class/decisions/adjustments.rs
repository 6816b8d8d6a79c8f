//! `adjustments.toml`. c4grade adds to it, and leaves the rest of it as the TA wrote it.
//!
//! An adjustment that names no assignment is given the name of the first that it is used for, so that
//! it can never carry over to the next.

use super::DecisionFiles;
use crate::c::Sources;
use crate::results::Outcomes;
use crate::score::adjustments::{Adjustment, Adjustments, Sorter};
use crate::score::rubric::CasesSeen;
use crate::util::problem::{at_line, bad_input, refuse};
use crate::util::{files, hash, toml_file};
use anyhow::Result;
use serde::Deserialize;
use std::path::Path;
use toml::Spanned;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, TableLike, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    pub graded: CasesSeen,
    #[serde(default)]
    pub adjustment: Vec<Spanned<Adjustment>>,
}

/// Those in this `text` of the file that are for the class, and the text as it is to be kept.
pub(super) fn sort(
    files: &DecisionFiles,
    text: &str,
    outcomes: &Outcomes,
) -> Result<(Adjustments, String)> {
    let path = &files.adjustments;
    let Stored { graded, adjustment: all, .. } = toml_file::parse_whole(path, text)?;
    let mut document: DocumentMut = text.parse()?;
    let (mut seen, mut others) = (graded.clone(), graded.clone());
    if all.iter().any(|made| made.get_ref().assignment.is_none()) {
        others.0.extend(files.neighbours(outcomes).0);
    }
    for assignment in outcomes.grading.assignments().filter(|_| !all.is_empty()) {
        seen.add(assignment);
        others.0.remove(&assignment.name.to_ascii_lowercase());
    }
    let mut sorter = Sorter::new(outcomes);
    for (index, (spanned, table)) in all.into_iter().zip(tables(&mut document)).enumerate() {
        let start = spanned.span().start;
        let fault = |cause| bad_input!("{}", at_line(path, toml_file::line_at(text, start), cause));
        let mut made = Adjustment { index, ..spanned.into_inner() };
        made.replacement = made.replacement.map(|file| files::folder_of(path).join(file));
        made.replacement_hash = made.replacement.as_deref().and_then(replacement_hash);
        let is_unnamed = made.assignment.is_none();
        if is_unnamed && is_anothers(&made, &others, outcomes).map_err(fault)? {
            continue;
        }
        let is_unbound = made.can_lapse() && made.files.is_none();
        let Some((assignment, submission)) = sorter.add(made).map_err(fault)? else { continue };
        if is_unnamed {
            table.insert("assignment", toml_edit::value(assignment.name));
        }
        if is_unbound {
            table.insert("files", toml_edit::value(submission.files_hash()));
        }
    }
    if seen != graded {
        document["graded"] = as_item(&seen);
    }
    Ok((sorter.sorted, document.to_string()))
}

/// For one that names no assignment, in a file that has served these `others` too.
fn is_anothers(made: &Adjustment, others: &CasesSeen, class: &Outcomes) -> Result<bool, String> {
    let task = made.task.as_ref().map(|task| task.trim().to_ascii_lowercase());
    let mut rivals = others.0.iter();
    let rival = rivals.find(|(_, tasks)| task.as_ref().is_none_or(|task| tasks.contains_key(task)));
    let mut own = class.grading.tasks.iter();
    let own = own.find(|own| task.as_ref().is_none_or(|task| own.task.eq_ignore_ascii_case(task)));
    match rival.zip(own) {
        Some(((rival, _), own)) => Err(format!(
            "this file serves several assignments; add `assignment = \"{}\"` or `assignment = \"{rival}\"`",
            own.assignment
        )),
        None => Ok(rival.is_some()),
    }
}

/// Of the file, its name and the headers beside it.
fn replacement_hash(path: &Path) -> Option<String> {
    let bytes = files::read(Some(path).filter(|path| path.is_file())?).ok()?;
    let name = path.file_name()?.to_string_lossy();
    Some(hash::digest(&(Sources::on_disk(&name, path, &bytes), bytes)).to_string())
}

fn tables(document: &mut DocumentMut) -> Vec<&mut dyn TableLike> {
    match document.as_table_mut().get_mut("adjustment") {
        Some(Item::ArrayOfTables(all)) => all.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(all))) => {
            all.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// A line for each assignment, above the adjustments.
fn as_item(seen: &CasesSeen) -> Item {
    let lines = seen.0.iter().map(|(name, tasks)| (name, InlineTable::from_iter(tasks)));
    let mut table = toml_edit::Table::from_iter(lines);
    table.set_dotted(true);
    table.into()
}

/// The `text` of the file with these at its end.
pub(super) fn appended(path: &Path, text: &str, new: &[Adjustment]) -> Result<String> {
    let mut document: DocumentMut =
        text.parse().map_err(|error| bad_input!("{}: {error}", path.display()))?;
    // Comments at the end would otherwise move below the new adjustments.
    let mut last_words = document.trailing().as_str().unwrap_or_default().to_owned();
    document.set_trailing("");
    for adjustment in new {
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

/// The `text` of the file without the adjustments at these places.
pub(super) fn without(text: &str, places: &[usize]) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let mut is_kept = (0..).map(|place| !places.contains(&place));
    let mut keeps = || is_kept.next() == Some(true);
    // A comment above one may be about the whole file.
    let mut comments = String::new();
    match document.get_mut("adjustment") {
        Some(Item::ArrayOfTables(all)) => all.retain(|table| {
            let above = table.decor().prefix().and_then(|own| own.as_str());
            let is_kept = keeps();
            comments.extend(above.filter(|own| !is_kept && own.contains('#')));
            is_kept
        }),
        Some(Item::Value(Value::Array(all))) => all.retain(|_| keeps()),
        _ => {}
    }
    Ok(document.to_string() + &comments)
}
