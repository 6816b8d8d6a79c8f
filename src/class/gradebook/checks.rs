//! What is checked around filling in a gradebook, so that the upload is the one that was meant.

use crate::class::sheet::{Sheet, SheetKind};
use crate::class::side_files::SideFiles;
use crate::class::{adjustments, record};
use crate::results::Results;
use crate::util::problem::refuse;
use crate::util::text::one_line;
use anyhow::Result;
use std::path::Path;

/// Refuses a sheet from another system.
pub fn kind(sheet: &Sheet, wanted: SheetKind) -> Result<()> {
    if sheet.kind == wanted {
        return Ok(());
    }
    let shape = match wanted {
        SheetKind::Canvas => "the columns Student, ID and Section",
        _ => "`Participant <number>` under Identifier",
    };
    refuse!(
        "{}: it is not a sheet from {wanted:?}, which has {shape}; use the file as it was downloaded",
        sheet.path.display()
    )
}

/// The tasks that are `named`, or else the only one in the `reports` folder.
pub fn tasks(results: &Results, reports: &Path, named: Vec<String>) -> Result<Vec<String>> {
    let graded: Vec<String> = results.tasks.iter().map(|record| record.task.clone()).collect();
    if named.is_empty() && graded.len() > 1 && !results.is_lab()
        || named.iter().any(|task| !graded.contains(task))
    {
        refuse!(
            "{}: it holds results for {}; choose with --task",
            reports.display(),
            graded.join(" and ")
        );
    }
    Ok(if named.is_empty() { graded } else { named })
}

/// Refuses to write over anything but an earlier copy of the sheet.
pub fn destination(out: &Path, sheet: &Sheet) -> Result<()> {
    if !out.exists() {
        return Ok(());
    }
    let shown = out.display();
    let out = out.canonicalize()?;
    if sheet.path.canonicalize().is_ok_and(|downloaded| downloaded == out) {
        refuse!(
            "{shown}: that is the downloaded sheet, which is kept as it is; choose another --out"
        );
    }
    if !Sheet::read(&out).is_ok_and(|old| old.has_columns_of(sheet)) {
        refuse!(
            "{shown}: it is not an earlier copy of this sheet, so it is kept; choose another --out"
        );
    }
    Ok(())
}

/// Why these scores may not be the ones to upload.
pub fn doubts(results: &Results, reports: &Path, tasks: &[String]) -> Result<Vec<String>> {
    let mut doubts = Vec::new();
    for task in tasks {
        let own = results.rows().map(|(_, result)| result).filter(|result| result.task == *task);
        doubts.extend(record::wrong_task(own));
    }
    let used = SideFiles::used_for(results, reports)?.adjustments;
    let file = used.unwrap_or_else(|| adjustments::USUAL_FILE.into());
    if file.is_file() && Some(adjustments::hash_of(&file)?) != results.adjustments_hash {
        let file = one_line(file.display().to_string());
        doubts
            .push(format!("{file} has changed since these results were made; grade again first."));
    }
    Ok(doubts)
}
