//! GitHub Classroom's folders, which are called `<assignment>-<login>`, and Classroom 50's, which
//! have `<classroom>-` before that.

use super::matching::RowsByKey;
use super::{Sheet, StudentRow};
use crate::results::{Student, folded};
use std::collections::BTreeMap;

/// Classroom's grades name each repository. Its roster has only logins, so the assignment's name is
/// taken to be what stands before a login in the most folders.
pub fn repositories(sheet: &Sheet, listings: &[StudentRow], submitters: &[&Student]) -> RowsByKey {
    let named = sheet.column(&["studentrepositoryname"]);
    let logins = sheet.column(&["githubusername"]);
    let Some(column) = named.or(logins).or(sheet.column(&["username"])) else {
        return RowsByKey::default();
    };
    let mut names = RowsByKey::default();
    for (row, listing) in listings.iter().enumerate() {
        names.add(folded(listing.row.cell(column)), row);
    }
    names.0.remove("");
    if named.is_some() {
        return names;
    }
    let mut starts = BTreeMap::<String, usize>::new();
    for folder in submitters.iter().map(|submitter| folded(submitter.best_id())) {
        for (at, _) in folder.match_indices('-').skip(usize::from(logins.is_none())) {
            if names.0.contains_key(&folder[at + 1..]) {
                *starts.entry(folder[..=at].into()).or_default() += 1;
            }
        }
    }
    // Of two that are as common, the shorter leaves the longer login.
    let start = starts.into_iter().rev().max_by_key(|&(_, count)| count).unwrap_or_default().0;
    RowsByKey(names.0.into_iter().map(|(login, rows)| (format!("{start}{login}"), rows)).collect())
}
