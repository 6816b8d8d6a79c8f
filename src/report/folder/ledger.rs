//! A record of the files that the last run wrote, so that a person's change to one shows.

use super::contents::{self, Report};
use crate::results::{self, Results};
use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// In the private folder.
pub const FILE_NAME: &str = "written.json";
const FORMAT: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Ledger {
    format: u32,
    /// The BLAKE3 hashes that each file may have, by its path from the reports folder.
    files: BTreeMap<PathBuf, Vec<String>>,
}

/// One line of a ledger.
pub struct Written {
    pub path: PathBuf,
    hash: String,
}

impl Written {
    pub fn new(report: &Report) -> Written {
        Written::with_hash(&report.path, blake3::hash(&report.bytes))
    }

    pub fn with_hash(path: &Path, hash: blake3::Hash) -> Written {
        Written { path: path.into(), hash: hash.to_string() }
    }
}

impl Ledger {
    pub fn new(written: impl IntoIterator<Item = Written>) -> Ledger {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        for Written { path, hash } in written {
            files.entry(path).or_default().push(hash);
        }
        Ledger { format: FORMAT, files }
    }

    /// The one in this file. If that was deleted, it is worked out from the results in `earlier`.
    pub fn read(path: &Path, earlier: Option<&Path>) -> Result<Ledger> {
        match stored(path) {
            Ok(ledger) => return Ok(ledger),
            Err(cause) => tracing::debug!("{} is not used: {cause}", path.display()),
        }
        let Some(folder) = earlier else { return Ok(Ledger::new([])) };
        let results = &Results::read(folder)?;
        let mut written: Vec<Written> =
            contents::for_class(results)?.iter().map(Written::new).collect();
        let json = blake3::hash(&serde_json::to_vec(results)?);
        written.push(Written::with_hash(results::FILE_NAME.as_ref(), json));
        let for_staff = contents::for_staff(results).map(|report| Ok(Written::new(&report?)));
        written.extend(for_staff.collect::<Result<Vec<_>>>()?);
        let each = results.students.par_iter().map(|student| {
            Ok(Vec::from_iter(contents::for_student(results, student)?.iter().map(Written::new)))
        });
        written.extend(each.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        Ok(Ledger::new(written))
    }

    /// One that holds while these files are being put in place of its own.
    pub fn with(&self, newer: &Ledger) -> Ledger {
        let mut both = self.clone();
        for (path, hashes) in &newer.files {
            both.files.entry(path.clone()).or_default().extend(hashes.clone());
        }
        both
    }

    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.keys()
    }

    pub fn lists(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// Whether this is the hash of what was written there.
    pub fn is_untouched(&self, path: &Path, hash: blake3::Hash) -> bool {
        self.files.get(path).is_some_and(|all| all.contains(&hash.to_string()))
    }
}

fn stored(path: &Path) -> Result<Ledger> {
    let ledger: Ledger = serde_json::from_slice(&std::fs::read(path)?)?;
    anyhow::ensure!(ledger.format == FORMAT, "it is in format {}", ledger.format);
    Ok(ledger)
}
