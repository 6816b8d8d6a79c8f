//! Brings the reports folder up to date with the marks files. It is locked only while that lasts.

use super::Server;
use crate::class::marking::{self, Markers};
use crate::cli::output;
use crate::report::folder::ReportsFolder;
use crate::report::style;
use crate::results::{Results, Student, is_hidden, student_page};
use crate::util::files;
use crate::util::shutdown::lock;
use crate::util::text::printable;
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

/// The reports are written once the marks have been still for this long.
const PAUSE: Duration = Duration::from_millis(400);

/// The results with the marks as they are now. Reports that are behind are written again.
pub fn current_results(reports: &Path) -> Result<Results> {
    let results = Results::read(reports)?;
    let marks = marking::folder(&results, reports)?;
    if results.marks_hash.is_some() && !marks.is_dir() {
        let gone = format!("{} is gone, so the hand marks are as last graded.", marks.display());
        output::remark(style::warning(&gone));
        return Ok(results);
    }
    if Markers::read(&marks)?.hash() == results.marks_hash {
        return Ok(results);
    }
    let folder = ReportsFolder::claim_when_free(reports)?;
    let mut results = Results::read(reports)?;
    marking::apply(&mut results, &Markers::read(&marks)?);
    write(&folder, reports, &results)?;
    Ok(results)
}

/// Runs for as long as the server does.
pub(super) fn keep_up(server: &Server) {
    let mut seen = None;
    loop {
        std::thread::sleep(PAUSE);
        let revision = Some(lock(&server.session).revision);
        if std::mem::replace(&mut seen, revision) == revision {
            catch_up(server);
        }
    }
}

/// A failure is shown in the page and the terminal, and is tried again.
pub(super) fn catch_up(server: &Server) {
    let _writing = lock(&server.writing);
    let trouble = write_if_behind(server).err().map(|error| printable(format!("{error:#}")));
    let mut session = lock(&server.session);
    if let Some(new) = trouble.as_ref().filter(|_| trouble != session.trouble) {
        output::remark(style::warning(new));
    }
    session.trouble = trouble;
}

fn write_if_behind(server: &Server) -> Result<()> {
    let mut session = lock(&server.session);
    session.reload()?;
    if session.is_published() {
        return Ok(());
    }
    let reports = session.reports.clone();
    drop(session);

    let folder = ReportsFolder::claim_briefly(&reports, false)?;
    let mut session = lock(&server.session);
    // A run of `grade` may have ended just before the claim.
    session.reload()?;
    let results = session.results.clone();
    drop(session);

    write(&folder, &reports, &results)?;
    lock(&server.session).note_published(&results);
    Ok(())
}

fn write(folder: &ReportsFolder, reports: &Path, results: &Results) -> Result<()> {
    let reveal = match &results.run {
        Some(run) => run.reveal,
        None => shows_hidden_cases(results, reports)?,
    };
    if let Some(kept) = folder.publish(results, reveal)? {
        output::remark(style::warning(&kept.to_string()));
    }
    Ok(())
}

/// Earlier releases did not record `--reveal`, but a student's report shows it.
fn shows_hidden_cases(results: &Results, reports: &Path) -> Result<bool> {
    let Some((student, _)) = results.rows().find(|(_, result)| !result.cases.is_empty()) else {
        return Ok(false);
    };
    let path = reports.join(student_page(&student.id)).with_extension("json");
    if !path.is_file() {
        return Ok(false);
    }
    let report: Student = serde_json::from_slice(&files::read(&path)?)?;
    Ok(report.tasks.iter().flat_map(|result| &result.cases).any(|case| is_hidden(&case.name)))
}
