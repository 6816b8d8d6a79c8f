//! Writes a plan to a scratch folder, proves that it loads, and only then moves it into place.

use super::plan::Plan;
use super::settings_text;
use crate::exec::Inert;
use crate::suite::{Course, LAB_FILE, Origin, SETTINGS_FILE, case_files};
use crate::util::problem::{bad_input, refuse};
use crate::util::shutdown::{self, Cleanup};
use crate::util::{files, text};
use anyhow::Result;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{fs, io};

/// Adds the plan's tasks to the suite's folder, or changes nothing.
pub fn write(plan: &mut Plan, destination: &Path) -> Result<()> {
    let mut entries: Vec<String> = plan.tasks.iter().map(|task| task.name.clone()).collect();
    entries.extend(plan.is_lab.then(|| LAB_FILE.into()));
    check_room(plan, &entries, destination)?;
    let stage =
        Stage::beside(destination).map_err(|error| files::unwritable(destination, error))?;
    if plan.is_lab {
        files::create(&stage.path.join(LAB_FILE), settings_text::lab(plan).as_bytes())?;
    } else if Origin::Folder(destination.into()).is_lab() {
        files::create(&stage.path.join(LAB_FILE), &files::read(&destination.join(LAB_FILE))?)?;
        plan.notes
            .push(format!("The task joins the lab there, and takes defaults from {LAB_FILE}."));
    }
    write_tasks(plan, &stage.path)?;
    prove(&stage.path, destination)?;
    shutdown::uninterrupted(|| move_in(&stage.path, &entries, destination))
        .map_err(|error| files::unwritable(destination, error))
}

fn check_room(plan: &Plan, entries: &[String], destination: &Path) -> Result<()> {
    if is_there(destination) && !destination.is_dir() {
        refuse!("{}: it is not a folder; choose another with --cases", destination.display());
    }
    if let Some(taken) =
        entries.iter().map(|name| destination.join(name)).find(|path| is_there(path))
    {
        refuse!(
            "{}: it exists already, and nothing is overwritten; choose another folder with --cases{}",
            taken.display(),
            if plan.is_lab { "" } else { ", or another name for the task" }
        );
    }
    let others = Origin::Folder(destination.into()).tasks();
    if plan.is_lab && !others.is_empty() {
        refuse!(
            "{}: its tasks ({}) would become part of the lab; choose another folder with --cases",
            destination.display(),
            text::listed(others, 5)
        );
    }
    Ok(())
}

/// True of a broken link too.
fn is_there(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The folders that must be made for this one, the innermost first.
fn missing_folders(path: &Path) -> Vec<&Path> {
    path.ancestors()
        .take_while(|folder| !folder.as_os_str().is_empty() && !is_there(folder))
        .collect()
}

/// A scratch folder, which goes away however this process ends.
struct Stage {
    path: PathBuf,
    _cleanup: Cleanup,
}

impl Stage {
    /// On the destination's own disk, so that moving in is a rename.
    fn beside(destination: &Path) -> io::Result<Stage> {
        let home = missing_folders(destination).pop().map_or(destination, files::folder_of);
        shutdown::uninterrupted(|| {
            let folder = tempfile::Builder::new().prefix(".import-").tempdir_in(home)?;
            // A killed process cleans up nothing, but its end closes this one's input.
            let mut sweeper = Command::new("/bin/sh")
                .args(["-c", r#"read -r _; rm -rf -- "$0""#])
                .arg(folder.path())
                .stdin(Stdio::piped())
                .process_group(0)
                .spawn()?;
            let path = folder.path().into();
            Ok(Stage { path, _cleanup: Cleanup::new(move || drop((sweeper.wait(), folder))) })
        })
    }
}

fn write_tasks(plan: &Plan, root: &Path) -> Result<()> {
    for task in &plan.tasks {
        let folder = root.join(&task.name);
        files::create(
            &folder.join(SETTINGS_FILE),
            settings_text::task(task, plan.is_lab)?.as_bytes(),
        )?;
        for (path, bytes) in &task.files {
            files::create(&folder.join(path), bytes)?;
        }
        // The unit tests of one file have one name.
        for [case, ..] in task
            .cases
            .chunk_by(|one, next| one.name == next.name)
            .filter_map(<[_]>::first_chunk::<1>)
        {
            for file in case_files::write(&case.name, &case.test, true)? {
                files::create(&folder.join(file.path), &file.bytes)?;
            }
        }
    }
    Ok(())
}

fn prove(stage: &Path, destination: &Path) -> Result<()> {
    let origin = Origin::Folder(stage.into());
    let course = Course { origin, executor: Arc::new(Inert), built_in: |_| None };
    course.suites(None).map(drop).map_err(|error| {
        let fault =
            format!("{error:#}").replace(&*stage.to_string_lossy(), &destination.to_string_lossy());
        let first = fault.lines().next().unwrap_or_default();
        bad_input!("nothing was written, because the suite would have a fault: {first}")
    })
}

fn move_in(stage: &Path, entries: &[String], destination: &Path) -> io::Result<()> {
    let made = missing_folders(destination);
    let mut moved = Vec::new();
    let outcome = fs::create_dir_all(destination).and_then(|()| {
        for name in entries {
            if is_there(&destination.join(name)) {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            fs::rename(stage.join(name), destination.join(name))?;
            moved.push(name);
        }
        Ok(())
    });
    if outcome.is_err() {
        let back = moved.iter().map(|name| fs::rename(destination.join(name), stage.join(name)));
        for error in back.chain(made.iter().map(fs::remove_dir)).filter_map(Result::err) {
            tracing::debug!("cannot undo a step of the import: {error}");
        }
    }
    outcome
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_fails_half_way_is_undone() {
        let desk = tempfile::tempdir().unwrap();
        let stage = desk.path().join("stage");
        fs::create_dir_all(stage.join("first")).unwrap();
        let entries = ["first", "absent"].map(String::from);
        assert!(move_in(&stage, &entries, &desk.path().join("week/cases")).is_err());
        assert!(!desk.path().join("week").exists());
    }
}
