//! Writes a decision into `adjustments.toml`, and grades again as the last run did.

use super::Server;
use crate::class::adjustments::{self, NewAdjustment};
use crate::class::side_files::{SideFiles, course_folder};
use crate::cli::Exit;
use crate::util::problem::refuse;
use crate::util::shutdown::lock;
use crate::util::{files, text};
use anyhow::Result;
use std::fs;
use std::process::{Command, Stdio};

/// If `grade` refuses the decision, the file is put back as it was.
pub fn settle(server: &Server, decided: &[NewAdjustment]) -> Result<()> {
    let _writing = lock(&server.writing);
    let session = lock(&server.session);
    let Some(run) = &session.results.run else {
        refuse!("An earlier c4grade made these results. Run `c4grade grade` once more first.");
    };
    let path = SideFiles::adjustments_place(&session.results, &session.reports)?;
    // A process of its own, as `grade` sets up the sandbox and the workers for one run.
    let mut grade = Command::new(std::env::current_exe()?);
    grade.current_dir(course_folder(&session.results, &session.reports)?);
    grade.env_remove("CC").env_remove("CLICOLOR_FORCE").stdin(Stdio::null());
    grade.arg("grade").args(&run.flags).args(run.reveal.then_some("--reveal"));
    grade.arg("--out").arg(session.reports.canonicalize()?).arg("--adjustments").arg(&path);
    grade.arg("--").arg(&run.submissions);
    drop(session);

    let before = path.exists().then(|| files::read(&path)).transpose()?;
    let text = adjustments::appended(&path, decided)?;
    files::replace(&path, text.as_bytes()).map_err(|error| files::unwritable(&path, error))?;
    let ran = grade.output()?;
    if ran.status.code() == Some(Exit::BadInput as i32) {
        match before {
            Some(bytes) => files::replace(&path, &bytes)?,
            None => fs::remove_file(&path)?,
        }
        refuse!("Nothing was changed. {}", text::decode(&ran.stderr).trim());
    }
    let mut session = lock(&server.session);
    session.reload()?;
    if session.results.adjustments_hash != Some(adjustments::hash_of(&path)?) {
        refuse!(
            "It is saved in {}, but grading stopped; run `c4grade grade` again. {}",
            path.display(),
            text::decode(&ran.stderr).trim()
        );
    }
    Ok(())
}
