//! One program that is compared: a student's, a team's, or one from an earlier year.

use super::index::Hashes;
use crate::c::fingerprints::{self, Aspect, Fingerprint};
use crate::results::{Archived, Scorecard, TaskResult, Team};
use crate::util::hash;
use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::OnceLock;

/// One mistake can give many wrong outputs, so only these few count.
const MOST_WRONG_OUTPUTS: usize = 4;

pub struct Program<'a> {
    /// A student's id, or a path in the archive.
    pub name: &'a str,
    pub team: Option<&'a Team>,
    pub archived: Option<&'a Archived>,
    pub texts: Vec<&'a str>,
    wrong_outputs: Vec<u64>,
    fingerprints: OnceLock<Vec<Fingerprint>>,
}

impl<'a> Program<'a> {
    /// A team's work counts once, or else it would seem to be common in the class.
    pub fn of_class(students: &'a [Scorecard], task: &str) -> Vec<Program<'a>> {
        let mut teams_work = HashSet::new();
        let mut programs = Vec::new();
        for student in students {
            let Some(result) = student.tasks.iter().find(|result| result.task == task) else {
                continue;
            };
            let texts = Vec::from_iter(result.source_texts().iter().map(|file| file.text));
            let team = student.team.as_ref();
            if !texts.is_empty() && team.is_none_or(|team| teams_work.insert((team, texts.clone())))
            {
                let wrong_outputs = wrong_outputs(result);
                programs.push(Program {
                    name: &student.id,
                    team,
                    archived: None,
                    texts,
                    wrong_outputs,
                    fingerprints: OnceLock::new(),
                });
            }
        }
        programs
    }

    pub fn of_archive(archived: &'a Archived) -> Program<'a> {
        let texts = archived.files.iter().map(|file| file.text.as_str()).collect();
        Program {
            name: &archived.path,
            team: None,
            archived: Some(archived),
            texts,
            wrong_outputs: Vec::new(),
            fingerprints: OnceLock::new(),
        }
    }

    /// Unless they were kept, they are worked out anew.
    pub fn fingerprints(&self) -> Cow<'_, [Fingerprint]> {
        self.fingerprints.get().map_or_else(|| fingerprints::in_use(&self.texts).into(), Cow::from)
    }

    /// Those of a large class would not fit in memory.
    pub fn keep_fingerprints(&self) {
        self.fingerprints.get_or_init(|| fingerprints::in_use(&self.texts));
    }

    /// Empty if there is nothing in it but what staff gave.
    pub fn own_hashes(&self, staffs: &HashSet<u64>) -> Hashes {
        let all = self.fingerprints();
        let mut hashes = Vec::from_iter(all.iter().map(|own| (own.hash, own.aspect)));
        hashes.retain(|(hash, _)| !staffs.contains(hash));
        if !hashes.is_empty() {
            hashes.extend(self.wrong_outputs.iter().map(|&hash| (hash, Aspect::WrongOutput)));
        }
        hashes.sort_unstable_by_key(|&(hash, _)| hash);
        hashes.dedup_by_key(|&mut (hash, _)| hash);
        hashes
    }

    /// Equal for the same files, whatever they are called and however they were saved.
    pub fn identity(&self) -> [u8; 32] {
        let mut texts =
            Vec::from_iter(self.texts.iter().map(|text| Vec::from_iter(text.trim_end().lines())));
        texts.sort();
        hash::digest(&texts).into()
    }
}

fn wrong_outputs(result: &TaskResult) -> Vec<u64> {
    let outputs =
        result.cases.iter().filter_map(|case| Some((&case.name, &case.output.as_ref()?.actual)));
    let printed = outputs.filter(|(_, actual)| !actual.trim().is_empty());
    let mut hashes = Vec::from_iter(
        printed.map(|(name, actual)| fingerprints::hash_text(&format!("{name}\n{actual}"))),
    );
    hashes.sort_unstable();
    hashes.truncate(MOST_WRONG_OUTPUTS);
    hashes
}
