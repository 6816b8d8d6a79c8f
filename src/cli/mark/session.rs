//! The class and the marks in memory, kept the same as on the disk.

use crate::class::marking::{self, Markers, Pen};
use crate::results::{FILE_NAME, Results};
use crate::util::problem::refuse;
use anyhow::Result;
use serde::Serialize;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Session {
    pub reports: PathBuf,
    pub marker: String,
    /// With the latest marks worked in.
    pub results: Results,
    pub markers: Markers,
    /// Goes up at every change, so that the page can tell when it is behind.
    pub revision: u64,
    /// Why the reports cannot be brought up to date.
    pub trouble: Option<String>,
    marks_folder: PathBuf,
    /// Of the marks that the reports on the disk show.
    published_hash: Option<String>,
    results_stamp: Stamp,
    marks_stamps: Vec<Stamp>,
}

/// What the page asks for every few seconds.
#[derive(Serialize)]
pub struct Progress {
    revision: u64,
    is_published: bool,
    trouble: Option<String>,
}

/// Differs once a file has been written.
#[derive(PartialEq)]
struct Stamp {
    path: PathBuf,
    /// Absent if the file cannot be read. Reading it says why.
    version: Option<Version>,
}

#[derive(PartialEq)]
struct Version {
    inode: u64,
    bytes: u64,
    modified: SystemTime,
}

impl Stamp {
    fn new(path: PathBuf) -> Stamp {
        let version = path.metadata().and_then(|file| {
            Ok(Version { inode: file.ino(), bytes: file.len(), modified: file.modified()? })
        });
        Stamp { path, version: version.ok() }
    }
}

impl Session {
    pub fn open(reports: &Path, marker: String) -> Result<Session> {
        let results_stamp = Stamp::new(reports.join(FILE_NAME));
        let mut results = Results::read(reports)?;
        let marks_folder = marking::folder(&results, reports)?;
        if results.marks_hash.is_some() && !marks_folder.is_dir() {
            refuse!(
                "{}: these results have hand marks from there, and it is gone; put it back, or grade again without",
                marks_folder.display()
            );
        }
        let marks_stamps = stamps(&marks_folder)?;
        let markers = Markers::read(&marks_folder)?;
        let published_hash = results.marks_hash.clone();
        marking::apply(&mut results, &markers);
        Ok(Session {
            reports: reports.into(),
            marker,
            results,
            markers,
            revision: 0,
            trouble: None,
            marks_folder,
            published_hash,
            results_stamp,
            marks_stamps,
        })
    }

    pub fn own_file(&self) -> PathBuf {
        self.marks_folder.join(format!("{}.toml", self.marker))
    }

    /// Takes in a run of `grade` elsewhere, and marks files that were copied in or edited.
    pub fn reload(&mut self) -> Result<()> {
        if Stamp::new(self.reports.join(FILE_NAME)) != self.results_stamp {
            let revision = self.revision + 1;
            *self = Session { revision, ..Session::open(&self.reports, self.marker.clone())? };
        }
        let marks_stamps = stamps(&self.marks_folder)?;
        if marks_stamps != self.marks_stamps {
            self.markers = Markers::read(&self.marks_folder)?;
            self.marks_stamps = marks_stamps;
            self.rescore();
        }
        Ok(())
    }

    /// Saves what `write` does with the marker's pen, or nothing if it fails.
    pub fn edit(
        &mut self,
        task: Option<&str>,
        write: impl FnOnce(&Results, &mut Pen) -> Result<()>,
    ) -> Result<()> {
        let mut pen = Pen::new(&self.results, task, &self.markers, &self.marker);
        write(&self.results, &mut pen)?;
        let file = pen.file;
        self.markers.save(&self.marks_folder, &self.marker, file)?;
        // Only this file's stamp is renewed, so that another that has just arrived is still read.
        let own = self.own_file();
        self.marks_stamps.retain(|stamp| stamp.path != own);
        self.marks_stamps.push(Stamp::new(own));
        self.marks_stamps.sort_by(|a, b| a.path.cmp(&b.path));
        self.rescore();
        Ok(())
    }

    fn rescore(&mut self) {
        marking::apply(&mut self.results, &self.markers);
        self.revision += 1;
    }

    pub fn is_published(&self) -> bool {
        self.published_hash == self.results.marks_hash
    }

    /// To be called while the reports folder is still claimed.
    pub fn note_published(&mut self, results: &Results) {
        self.published_hash = results.marks_hash.clone();
        self.results_stamp = Stamp::new(self.reports.join(FILE_NAME));
    }

    pub fn progress(&self) -> Progress {
        Progress {
            revision: self.revision,
            is_published: self.is_published(),
            trouble: self.trouble.clone(),
        }
    }
}

fn stamps(folder: &Path) -> Result<Vec<Stamp>> {
    Ok(marking::marks_files(folder)?.into_iter().map(Stamp::new).collect())
}
