//! Notices starter code that was graded while the student's work lay elsewhere in their kit.

use super::tasks::Tasks;
use crate::c::{Language, NamedBytes, Sources};
use crate::lms::download::File;
use crate::results::{Flag, Reason};
use crate::suite::Suite;
use crate::util::text;
use anyhow::Result;

/// `all` are the files of the attempt that `graded` is from.
pub fn passed_over(
    suite: &Suite,
    tasks: &Tasks,
    graded: &Sources,
    all: &[File],
) -> Result<Option<Flag>> {
    let starter = suite.starter_files()?;
    let is_among = |given: &[NamedBytes], bytes: &[u8]| {
        given.iter().any(|(_, own)| text::has_same_words(own, bytes))
    };
    let is_staffs = |bytes: &[u8]| is_among(&starter, bytes) || is_among(&suite.provided, bytes);
    let mut sources = graded.files().iter().filter(|(path, _)| Language::is_source(path));
    let is_all_staffs = sources.all(|(_, bytes)| is_staffs(bytes));
    let mut given = starter.iter().filter(|(name, _)| Language::is_source(name));
    let names = Vec::from_iter(given.clone().filter_map(|(name, _)| name.rsplit('/').next()));
    let is_untouched = !names.is_empty() && given.all(|(_, bytes)| is_among(graded.files(), bytes));
    if !is_untouched && !is_all_staffs {
        return Ok(None);
    }
    let rivals = all.iter().zip(tasks.list(all)).filter(|(file, listed)| {
        listed.task.as_ref().map_or(!listed.is_left_out, |task| *task == suite.name)
            && file.is_source()
            && (is_all_staffs || names.iter().any(|name| file.is_called(name)))
            && file.read_if_possible().is_some_and(|bytes| !is_staffs(&bytes))
    });
    let paths = text::listed(rivals.map(|(file, _)| text::one_line(&file.path)), 10);
    let words = format!("the starter code was graded as it came, and the work may be in: {paths}");
    Ok((!paths.is_empty()).then(|| Reason::OtherAttempt.flag(words)))
}
