//! The kinds of folder that hold one whole exercise, each known by the names of its files.

use super::folder::Folder;
use super::plan::ImportedTask;
use super::{ostep, package, unity, unsw, vpl};
use crate::util::problem::refuse;
use anyhow::Result;

/// Takes the folder and its name.
pub type Reader = fn(Folder, &str) -> Result<ImportedTask>;

/// `names` are paths from the folder.
pub fn reader_for(names: &[String]) -> Option<Reader> {
    let kinds: [(bool, Reader); 5] = [
        (names.iter().any(|name| name == package::SETTINGS), package::read),
        (ostep::is_among(names), ostep::read),
        (vpl::listing_among(names).is_some(), vpl::read),
        (unsw::listing_among(names).is_some(), unsw::read),
        (unity::is_among(names), unity::read),
    ];
    kinds.into_iter().find_map(|(fits, read)| fits.then_some(read))
}

/// Gives every case the same weight, and refuses a task that has none.
pub fn finished(mut task: ImportedTask, folder: &Folder) -> Result<ImportedTask> {
    if task.cases.is_empty() {
        refuse!(
            "{}: none of its tests can be carried over{}",
            folder.path.display(),
            task.omissions.explanation()
        );
    }
    task.weigh_cases_equally();
    Ok(task)
}
